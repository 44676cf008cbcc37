/**
 * A meta-optimizer writes a search's candidates. Its state depends only on its seed and on the rounds
 * that it has learned from, so a resumed search can rebuild it.
 */

import type { Random } from "../../base/random.js";
import { meanOrZero } from "../../experiment/means.js";
import type { Tokens } from "../space/space.js";

export interface Rating {
  readonly tokens: Tokens;
  readonly score: number;
}

export interface Optimizer {
  write(count: number, random: Random): Tokens[] | Promise<Tokens[]>;
  /** Learns from one round, which is one group in GRPO's sense. */
  learn(round: readonly Rating[]): void | Promise<void>;
  close?(): void;
}

/** How many samples of the prior a network or a language model is warmed up on. */
export const WARM_UP_SAMPLES = 200;

/**
 * GRPO's advantages: the scores, standardized within the round. Undefined if all scores are equal.
 */
export function advantagesOf(round: readonly Rating[]): number[] | undefined {
  const scores = round.map(({ score }) => score);
  if (scores.every((score) => score === scores[0])) return undefined;
  const mean = meanOrZero(scores);
  const centred = scores.map((score) => score - mean);
  const deviation = Math.hypot(...centred) / Math.sqrt(scores.length - 1);
  return centred.map((score) => score / deviation);
}
