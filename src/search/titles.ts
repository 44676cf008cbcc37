/** The labels and the number format that the report and the terminal share. */

import { percent, significant } from "../base/wording.js";

export const TITLES: Readonly<Record<string, string>> = {
  candidate: "the best candidate",
  outcome: "the outcome alone",
  mean: "the mean of the primitives",
  given: "the recipe as given",
};

/** A success rate is shown in percent. The score of a user's command can be any number. */
export function showScore(score: number, isSuccessRate: boolean): string {
  return isSuccessRate ? percent(score) : significant(score, 4);
}
