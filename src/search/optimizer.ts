/** What writes a search's formulas. It has no state but what follows from its seed and its lessons. */

import type { Awaitable } from "../trainer/environment.js";
import type { Random } from "../trainer/random.js";
import { sampleFormulas } from "./space/sampling.js";
import type { Word } from "./space/words.js";

export interface Rated {
  readonly formula: readonly Word[];
  readonly score: number;
}

export interface Optimizer {
  write(count: number, random: Random): Awaitable<(readonly Word[])[]>;
  /** One round is one group. */
  learn(round: readonly Rated[]): Awaitable<void>;
}

export function randomOptimizer(words: readonly Word[]): Optimizer {
  return { write: (count, random) => sampleFormulas(words, count, random), learn: () => {} };
}
