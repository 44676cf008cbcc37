/** A candidate recipe, before and after its trial. */

import type { GateDecision } from "./gate.js";
import type { TrialResult } from "./trial/job.js";

/** A candidate that has been through the gate but has not been trained. The journal stores it. */
export interface Proposal extends GateDecision {
  /** The texts of the formula's tokens. */
  readonly words: readonly string[];
  readonly source: string;
}

/** A line of `candidates.jsonl`. */
export interface Candidate {
  /** The round that proposed the candidate, counted from 1. */
  readonly round: number;
  readonly formula: string;
  readonly source: string;
  /** The checker's verdict, or null if the recipe does not compile. */
  readonly structure: GateDecision["structure"];
  /** The rules of the checker's findings. */
  readonly findings: readonly string[];
  readonly status: TrialResult["status"] | "refused";
  /** False if the gate refused the candidate, or if it reused an equal candidate's trial. */
  readonly trained: boolean;
  /** The name of the trial that scored it. */
  readonly trial: string | null;
  /** The validation score. It is null only if the trial failed. */
  readonly score: number | null;
  /** The reason for any status other than `scored`. */
  readonly reason?: string;
}

/**
 * The scored candidates, best first, with only the earliest of those that share a trial. On a tie,
 * the later trial comes first.
 */
export function ranked(candidates: readonly Candidate[]): Candidate[] {
  const byTrial = new Map(candidates.toReversed().map((candidate) => [candidate.trial, candidate]));
  const scored = [...byTrial.values()].filter(({ status }) => status === "scored");
  return scored.sort((a, b) => b.score! - a.score!);
}
