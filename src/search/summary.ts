/** The result of a search. It is public API. */

import type { Candidate } from "./candidates.js";
import type { SplitScores } from "./trial/job.js";

export interface Summary {
  /** The result in a sentence or two. */
  readonly verdict: string;
  /** The text of `best.reward`. */
  readonly best: string;
  /** The rules of the checker's findings in `best`. */
  readonly findings: readonly string[];
  /**
   * What `best` is. Where it is a baseline, its `round` is 0. The winner is null if no candidate
   * got a score.
   */
  readonly winner: Pick<Candidate, "round" | "formula" | "structure" | "findings"> | null;
  /** The name of the baseline that `best` is, or null if a candidate beat them all. */
  readonly winningBaseline: string | null;
  /** For each split, the mean of `best` over fresh seeds. */
  readonly success: SplitScores;
  /** The same means for the best candidate, whether or not it won. */
  readonly bestCandidate: { readonly formula: string; readonly success: SplitScores } | null;
  /**
   * The same means for the baselines: `outcome`, `mean` and, if the base recipe has terms of its
   * own, `given`.
   */
  readonly baselines: Readonly<Record<string, SplitScores>>;
  /** The number of trials in the rounds, the finals and the tests together. */
  readonly trials: number;
}
