/** What the four summaries of a token's distribution mean, in 64 bits. */

import type { Summary } from "../compiler/graph.js";
import { refuse } from "../parser/diagnostic.js";

export type Summaries = Record<Summary, number>;

export const NO_SUMMARIES: Summaries = { entropy: NaN, top1: NaN, top2: NaN, choices: NaN };

function topTwo(values: ArrayLike<number>): [top: number, second: number] {
  let [top, second] = [-Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    const value = values[at]!;
    if (value > top) [top, second] = [value, top];
    else if (value > second) second = value;
  }
  return [top, second];
}

/** All four are NaN where a logit is NaN or +inf, or none is finite. */
export function summarizeLogits(logits: ArrayLike<number>): Summaries {
  const [top, second] = topTwo(logits);
  let [sum, moment] = [0, 0];
  for (let at = 0; at < logits.length; at++) {
    const gap = logits[at]! - top;
    const weight = Math.exp(gap);
    sum += weight;
    if (weight > 0) moment += weight * gap;
  }
  if (!(sum > 0)) return NO_SUMMARIES;
  return {
    entropy: Math.log(sum) - moment / sum,
    top1: 1 / sum,
    top2: Math.exp(second - top) / sum,
    choices: logits.length,
  };
}

/** The probability that the top k leave over counts as one more entry. */
export function summarizeTopLogprobs(logprobs: readonly number[]): Summaries {
  const probabilities = logprobs.map((logprob) => Math.min(Math.exp(logprob), 1));
  const rest = 1 - probabilities.reduce((sum, probability) => sum + probability, 0);
  const entropy = [...probabilities, rest].reduce(
    (sum, p) => (p > 0 ? sum - p * Math.log(p) : sum),
    0,
  );
  const [top1, top2] = topTwo(probabilities);
  return { entropy, top1, top2: Math.max(top2, 0), choices: logprobs.length + 1 };
}

/** A row that starts with NaN is missing. Any other that has no summaries is a fault. */
export function firstFault(entropy: Float64Array, startOf: (row: number) => number): number {
  return entropy.findIndex((value, row) => Number.isNaN(value) && !Number.isNaN(startOf(row)));
}

export function allocateLogits(length: number): Float32Array {
  try {
    return new Float32Array(length);
  } catch {
    refuse("limit", "there is no room for these logits", {
      hint: "hand them over in chunks with `addLogits`",
    });
  }
}
