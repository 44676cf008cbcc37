/** What a search comes to. This has to keep working for good. */

import type { Candidate } from "./candidates.js";
import type { SplitScores } from "./trial/job.js";

export interface Summary {
  /** The text of `best.reward`. */
  readonly best: string;
  /** Null where no candidate got a score. */
  readonly winner: Pick<Candidate, "round" | "formula" | "structure" | "findings"> | null;
  /** For each split, the winner's mean over fresh seeds. */
  readonly success: SplitScores;
  /** Likewise for `outcome`, `mean` and, where the base has terms of its own, `given`. */
  readonly baselines: Readonly<Record<string, SplitScores>>;
  /** Those of the rounds, the finals and the tests. */
  readonly trials: number;
}
