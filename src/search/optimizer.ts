/**
 * A meta-optimizer writes a search's formulas. Its state depends only on its seed and on the rounds
 * that it has learned from, so a resumed search can rebuild it.
 */

import type { Random } from "../base/random.js";
import { meanOrZero } from "../experiment/means.js";
import type { Token } from "./space/vocabulary.js";

export interface RatedFormula {
  readonly formula: readonly Token[];
  readonly score: number;
}

export interface Optimizer {
  write(count: number, random: Random): (readonly Token[])[] | Promise<(readonly Token[])[]>;
  /** Learns from one round, which is one group in GRPO's sense. */
  learn(round: readonly RatedFormula[]): void | Promise<void>;
  close?(): void;
}

export const WARM_UP_FORMULAS = 200;

/**
 * GRPO's advantages: the scores, standardized within the round. Undefined if all scores are equal.
 */
export function advantagesOf(round: readonly RatedFormula[]): number[] | undefined {
  const scores = round.map(({ score }) => score);
  if (scores.every((score) => score === scores[0])) return undefined;
  const mean = meanOrZero(scores);
  const centred = scores.map((score) => score - mean);
  const deviation = Math.hypot(...centred) / Math.sqrt(scores.length - 1);
  return centred.map((score) => score / deviation);
}
