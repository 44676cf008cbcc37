/** How the report and the terminal show a search's results. */

import { percent, significant } from "../base/wording.js";

export const TITLES: Readonly<Record<string, string>> = {
  winner: "the winner",
  outcome: "outcome only",
  mean: "mean of the primitives",
  given: "the recipe as given",
};

/** A success is a share. The scores of a user's command can be anything. */
export function showScore(score: number, isShare: boolean): string {
  return isShare ? percent(score) : significant(score, 4);
}
