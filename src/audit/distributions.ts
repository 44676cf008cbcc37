/** Each term by itself: how it is spread, how much of the advantage is its doing, and how it moves. */

import { meanOf } from "../runtime/columns/columns.js";
import type { Facts } from "./facts.js";
import type { Distribution, Training } from "./report.js";
import { deviationOf, dot, Partition, rangeOf, varies } from "./statistics.js";

const [BINS, STRETCHES] = [20, 200];

/**
 * A term's share is its covariance with the advantage, over that of the total, both within groups
 * where the advantage is relative to them. So the shares add up to 1, and a term that works against
 * the others has one below 0.
 */
export function distributionsOf(facts: Facts): { total: Distribution; terms: Distribution[] } {
  const { count, groups, isRelative, advantage, keep, total, terms } = facts;
  const rivals = isRelative ? groups : new Partition(new Int32Array(count), 1);
  const pushed = rivals.centred(advantage.map((value, at) => value * keep[at]!));
  const whole = dot(rivals.centred(total), pushed);

  const distributionOf = (name: string, values: Float64Array): Distribution => {
    const { low, high } = rangeOf(values);
    const histogram = new Array<number>(varies({ low, high }) ? BINS : 1).fill(0);
    for (const value of values) {
      histogram[
        Math.min(Math.floor(((value - low) / (high - low)) * BINS) || 0, histogram.length - 1)
      ]!++;
    }
    const share = Math.abs(whole) > 1e-12 ? dot(rivals.centred(values), pushed) / whole : null;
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

export function trainingOf({ groups, grouping, goal, terms }: Facts): Training | null {
  const ofGroups = Array.from({ length: groups.count }, (_, group) => grouping.trainStepOf(group));
  const steps = [...new Set(ofGroups)].filter((step) => step !== undefined).sort((a, b) => a - b);
  if (steps.length < 2) return null;
  const width = Math.ceil(steps.length / STRETCHES);
  const stretchOf = new Map<unknown, number>(
    steps.map((step, at) => [step, Math.floor(at / width)]),
  );
  const firsts = steps.filter((_, at) => at % width === 0);
  // The last part is for episodes without a training step.
  const stretches = new Partition(
    groups.partOf.map((group) => stretchOf.get(ofGroups[group]) ?? firsts.length),
    firsts.length + 1,
  );
  const meansOf = (values: Float64Array): number[] => [...stretches.means(values).subarray(0, -1)];
  return {
    steps: firsts,
    goal: goal ? meansOf(goal) : null,
    terms: Object.fromEntries(terms.map(({ name, values }) => [name, meansOf(values)])),
  };
}
