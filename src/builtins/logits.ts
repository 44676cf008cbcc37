/** The four summaries of a token's distribution, which are all that a recipe can know of logits. */

import { NON_NEGATIVE, UNIT_INTERVAL, type Interval } from "../base/interval.js";
import type { Family, Intrinsic, NumberFacts } from "./entry.js";

interface SummaryEntry extends Intrinsic, NumberFacts {
  /** Required, because summaries that rollouts give directly are checked against it. */
  readonly range: Interval;
}

export const LOGIT_SUMMARIES = {
  title: "Logits",
  introduction: `A logit of -inf is a probability of 0. All uses of one input share one kernel, which keeps no copy of the
logits. On a \`logits?\` these four give a \`number?\`, which is the one exception to the rule for missing values.

Where rollouts carry the top k log-probabilities instead, \`top1\` and \`top2\` are the two highest as given (\`top2\` is 0
when k is 1), the remaining probability counts as one more entry in \`entropy\`, and \`choices\` is k + 1.`,
  entries: {
    entropy: {
      parameters: ["l"],
      doc: "The entropy of the distribution, in nats.",
      examples: [["entropy(l) / log(2)", 2]],
      range: NON_NEGATIVE,
    },
    top1: {
      parameters: ["l"],
      doc: "The highest probability.",
      examples: [["top1(l)", 0.25]],
      range: UNIT_INTERVAL,
    },
    top2: {
      parameters: ["l"],
      doc: "The second highest probability.",
      examples: [["top2(l)", 0.25]],
      range: UNIT_INTERVAL,
    },
    choices: {
      parameters: ["l"],
      doc: "The number of entries.",
      examples: [["choices(l)", 4]],
      range: { low: 1, high: Infinity },
      whole: true,
    },
  },
} satisfies Family<SummaryEntry>;

export type SummaryName = keyof typeof LOGIT_SUMMARIES.entries;
export type Summaries = Record<SummaryName, number>;

export const SUMMARIES = Object.keys(LOGIT_SUMMARIES.entries) as readonly SummaryName[];

export function summaryNamed(name: SummaryName): SummaryEntry {
  return LOGIT_SUMMARIES.entries[name];
}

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
