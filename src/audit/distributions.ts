/** Summarizes each term: its distribution, its share of the advantage, and its mean over training. */

import { meanOf } from "../runtime/columns/columns.js";
import type { Facts } from "./facts.js";
import type { Distribution, Training } from "./report.js";
import { deviationOf, dot, Partition, rangeOf, varies } from "./statistics.js";

const [BINS, MAX_WINDOWS] = [20, 200];

/**
 * A term's share is its covariance with the advantage, divided by the total's. Both are taken within
 * groups if the advantage is relative to the group. So the shares add up to 1, and a term that works
 * against the others has a negative share.
 */
export function distributionsOf(facts: Facts): { total: Distribution; terms: Distribution[] } {
  const { count, groups, isRelative, advantage, keep, total, terms } = facts;
  const peers = isRelative ? groups : new Partition(new Int32Array(count), 1);
  const centredAdvantage = peers.centred(advantage.map((value, at) => value * keep[at]!));
  const totalCovariance = dot(peers.centred(total), centredAdvantage);

  const distributionOf = (name: string, values: Float64Array): Distribution => {
    const { low, high } = rangeOf(values);
    const histogram = new Array<number>(varies({ low, high }) ? BINS : 1).fill(0);
    for (const value of values) {
      histogram[
        Math.min(Math.floor(((value - low) / (high - low)) * BINS) || 0, histogram.length - 1)
      ]!++;
    }
    const share =
      Math.abs(totalCovariance) > 1e-12
        ? dot(peers.centred(values), centredAdvantage) / totalCovariance
        : null;
    return {
      name,
      mean: meanOf(values),
      std: deviationOf(values),
      min: low,
      max: high,
      histogram,
      advantage_share: share,
    };
  };
  return {
    total: distributionOf("total", total),
    terms: terms.map(({ name, values }) => distributionOf(name, values)),
  };
}

/** Averages the goal and the terms over windows of consecutive training steps. */
export function trainingOf({ groups, grouping, goal, terms }: Facts): Training | null {
  const groupSteps = Array.from({ length: groups.count }, (_, group) =>
    grouping.trainStepOf(group),
  );
  const steps = [...new Set(groupSteps)].filter((step) => step !== undefined).sort((a, b) => a - b);
  if (steps.length < 2) return null;
  const width = Math.ceil(steps.length / MAX_WINDOWS);
  const windowOf = new Map<unknown, number>(
    steps.map((step, at) => [step, Math.floor(at / width)]),
  );
  const windowStarts = steps.filter((_, at) => at % width === 0);
  // The last part is for episodes without a training step.
  const windows = new Partition(
    groups.partOf.map((group) => windowOf.get(groupSteps[group]) ?? windowStarts.length),
    windowStarts.length + 1,
  );
  const meansOf = (values: Float64Array): number[] => [...windows.means(values).subarray(0, -1)];
  return {
    steps: windowStarts,
    goal: goal ? meansOf(goal) : null,
    terms: Object.fromEntries(terms.map(({ name, values }) => [name, meansOf(values)])),
  };
}
