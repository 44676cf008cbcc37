/** What is logged of each training step. */

import { meanOf } from "../runtime/columns/columns.js";
import type { Nested, Row, Scores } from "../runtime/scoring/scores.js";
import { hasSucceeded, type Episode } from "./playing.js";

export interface Scored {
  readonly episode: Episode;
  readonly row: Row;
}

type Numbers = Readonly<Record<string, number>>;

/** A line of `metrics.jsonl`. Means are over all episodes of the step, kept or not. */
export interface StepMetrics {
  /** From 0, as `train.step`. */
  readonly step: number;
  /** Played so far, in all. */
  readonly episodes: number;
  readonly success: number;
  /** Turns in an episode. */
  readonly length: number;
  readonly kept: number;
  readonly total: number;
  readonly terms: Numbers;
  readonly metrics: Numbers;
  /** For each graded input, the share that is missing. */
  readonly missing: Numbers;
  /** What the policy's update reports. */
  readonly losses: Numbers;
}

export interface Listener {
  readonly onStep?: (metrics: StepMetrics, steps: number) => void;
  /** Each comes once, ready to print. */
  readonly onWarning?: (warning: string) => void;
  /** Once it is aborted, the run finishes its step, saves and rejects. */
  readonly signal?: AbortSignal;
}

export function meanOrZero(values: readonly Nested<number | boolean>[]): number {
  const flat = values.some(Array.isArray) ? values.flat(2) : (values as (number | boolean)[]);
  return flat.length > 0 ? meanOf(flat) : 0;
}

export function meansOf(
  records: readonly Readonly<Record<string, Nested<number | boolean>>>[],
): Numbers {
  const names = Object.keys(records[0] ?? {});
  return Object.fromEntries(
    names.map((name) => [name, meanOrZero(records.map((record) => record[name]!))]),
  );
}

export function measure(
  batch: readonly Scored[],
  rounds: readonly Scores[],
): Omit<StepMetrics, "step" | "episodes" | "losses"> {
  const rows = batch.map(({ row }) => row);
  return {
    success: meanOrZero(batch.map(({ episode }) => hasSucceeded(episode))),
    length: meanOrZero(batch.map(({ episode }) => episode.outcomes.length)),
    kept: meanOrZero(rows.map(({ keep }) => keep)),
    total: meanOrZero(rows.map(({ total }) => total)),
    terms: meansOf(rows.map(({ terms }) => terms)),
    metrics: meansOf(rows.map(({ metrics }) => metrics)),
    missing: meansOf(rounds.map(({ missing }) => missing)),
  };
}
