/** The labels and the number format that the report and the terminal share. */

import { percent, significant } from "../base/wording.js";

export const TITLES: Readonly<Record<string, string>> = {
  candidate: "the best candidate",
  outcome: "the outcome alone",
  mean: "the mean of the primitives",
  given: "the recipe as given",
};

/** A share is shown in percent. A user's command, or an environment's `score`, can give any number. */
export function showScore(score: number, isSuccessRate: boolean): string {
  return isSuccessRate && score >= 0 && score <= 1 ? percent(score) : significant(score, 4);
}
