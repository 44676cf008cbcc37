/** What writes a search's formulas. It has no state but what follows from its seed and its lessons. */

import type { Random } from "../base/random.js";
import type { Awaitable } from "../trainer/environment.js";
import { meanOrZero } from "../trainer/metrics.js";
import type { Word } from "./space/words.js";

export interface Rated {
  readonly formula: readonly Word[];
  readonly score: number;
}

export interface Optimizer {
  write(count: number, random: Random): Awaitable<(readonly Word[])[]>;
  /** One round is one group. */
  learn(round: readonly Rated[]): Awaitable<void>;
  close?(): void;
}

export const WARM_UP_FORMULAS = 200;

/** GRPO's: each score against the round's others. There are none where all scores are equal. */
export function advantagesOf(round: readonly Rated[]): number[] | undefined {
  const scores = round.map(({ score }) => score);
  if (scores.every((score) => score === scores[0])) return undefined;
  const mean = meanOrZero(scores);
  const centred = scores.map((score) => score - mean);
  const deviation = Math.hypot(...centred) / Math.sqrt(scores.length - 1);
  return centred.map((score) => score / deviation);
}
