/** The result of a search. It is public API. */

import type { Candidate } from "./candidates.js";
import type { SplitScores } from "./trial/job.js";

export interface Summary {
  /** The text of `best.reward`. */
  readonly best: string;
  /** The winning candidate, or null if no candidate got a score. */
  readonly winner: Pick<Candidate, "round" | "formula" | "structure" | "findings"> | null;
  /** For each split, the winner's mean over fresh seeds. */
  readonly success: SplitScores;
  /**
   * The same means for the baselines: `outcome`, `mean` and, if the base recipe has terms of its
   * own, `given`.
   */
  readonly baselines: Readonly<Record<string, SplitScores>>;
  /** The number of trials in the rounds, the finals and the tests together. */
  readonly trials: number;
}
