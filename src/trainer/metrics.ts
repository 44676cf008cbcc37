/** The metrics that are logged for each training step. */

import { meanOrZero, meansOf } from "../experiment/means.js";
import type { Row, Scores } from "../runtime/scoring/scores.js";
import { hasSucceeded, type Episode } from "./rollout.js";

export interface ScoredEpisode {
  readonly episode: Episode;
  readonly row: Row;
}

type Numbers = Readonly<Record<string, number>>;

/** A line of `metrics.jsonl`. Means are over all episodes of the step, kept or not. */
export interface StepMetrics {
  /** The training step, counted from 0 like `train.step`. */
  readonly step: number;
  /** The number of episodes played since the run began. */
  readonly episodes: number;
  readonly success: number;
  /** The mean number of turns in an episode. */
  readonly length: number;
  /** The share of the episodes that passed the recipe's `keep`. */
  readonly kept: number;
  readonly total: number;
  readonly terms: Numbers;
  readonly metrics: Numbers;
  /** For each graded input, the share that is missing. */
  readonly missing: Numbers;
  /** What the policy's update reports. */
  readonly losses: Numbers;
}

export interface RunCallbacks {
  readonly onStep?: (metrics: StepMetrics, steps: number) => void;
  /** Called once for each kind of warning, with a text that is ready to print. */
  readonly onWarning?: (warning: string) => void;
  /** When this signal is aborted, the run finishes its step, saves and rejects. */
  readonly signal?: AbortSignal;
}

export function measure(
  batch: readonly ScoredEpisode[],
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
