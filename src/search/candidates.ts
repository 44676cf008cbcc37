/** A candidate recipe, before and after its trial. */

import { meanOrZero } from "../experiment/means.js";
import type { GateDecision } from "./gate.js";
import type { Printed, Tokens } from "./space/space.js";
import type { TrialResult } from "./trial/job.js";

/** A candidate that has been through the gate but has not been trained. The journal stores it. */
export interface Proposal extends Printed, GateDecision {
  readonly tokens: Tokens;
}

/** A line of `candidates.jsonl`. */
export interface Candidate {
  /** The round that proposed the candidate, counted from 1. */
  readonly round: number;
  /** The candidate on one line. */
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
  /** The trial's score by the search's `measure`. It is null only if the trial failed. */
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

/**
 * The distinct recipes among the scored candidates, best first. A recipe may have had trials on
 * several seeds. Its mean is shrunk toward that of all trials by one more trial's weight, so that
 * one lucky score does not outrank several good ones.
 */
export function shortlist(candidates: readonly Candidate[]): Candidate[] {
  const trials = ranked(candidates);
  const overall = meanOrZero(trials.map(({ score }) => score!));
  const scores = new Map<string, number[]>();
  for (const { source, score } of trials) {
    scores.set(source, [...(scores.get(source) ?? []), score!]);
  }
  const estimateOf = ({ source }: Candidate): number =>
    meanOrZero([overall, ...scores.get(source)!]);
  return trials
    .filter((candidate) => trials.find(({ source }) => source === candidate.source) === candidate)
    .sort((a, b) => estimateOf(b) - estimateOf(a));
}
