/** What is known of a candidate: before it is trained, and afterwards. */

import type { Ruling } from "./gate.js";
import type { Result } from "./trial/job.js";

export interface Proposal extends Ruling {
  readonly words: readonly string[];
  readonly source: string;
}

/** A line of `candidates.jsonl`. */
export interface Candidate {
  /** From 1. */
  readonly round: number;
  readonly formula: string;
  readonly source: string;
  /** Null where the recipe does not compile. */
  readonly structure: Ruling["structure"];
  /** The rules of the checker's findings. */
  readonly findings: readonly string[];
  readonly status: Result["status"] | "refused";
  /** False where the gate refused it, or an earlier one's trial served. */
  readonly trained: boolean;
  /** The name of the trial that scored it. */
  readonly trial: string | null;
  /** Null only where the trial failed. */
  readonly score: number | null;
  /** Why, for each status but `scored`. */
  readonly reason?: string;
}

/** Those that were scored, the best first, and one for each trial. Of equals the later comes first. */
export function ranked(candidates: readonly Candidate[]): Candidate[] {
  const byTrial = new Map(candidates.toReversed().map((found) => [found.trial, found]));
  const scored = [...byTrial.values()].filter(({ status }) => status === "scored");
  return scored.sort((a, b) => b.score! - a.score!);
}
