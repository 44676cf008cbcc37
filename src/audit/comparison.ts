/** What changes between a recipe and another way to reward the same episodes. */

import type { Facts } from "./facts.js";
import type { Comparison } from "./report.js";
import { countOf, topOf } from "./statistics.js";

export interface Other {
  readonly name: string;
  /** A column of advantages has none. */
  readonly total: Float64Array | undefined;
  readonly advantage: Float64Array;
  /** Nor does any column say what was kept. */
  readonly keep: Uint8Array | undefined;
  /** Where both have an advantage for each step or token: each episode's largest difference. */
  readonly finerGaps: Float64Array | undefined;
}

/** Logs hold 32-bit floats. And each trainer adds an epsilon of its own to a group's deviation. */
const [OF_TOTALS, OF_ADVANTAGES] = [1e-6, 2e-3];

const differ = (a: number, b: number, tolerance: number): boolean =>
  Math.abs(a - b) > tolerance * Math.max(Math.abs(a), Math.abs(b), 1);

/** A ranking has changed if some two episodes are tied in only one of them, or swap places. */
function isReranked(members: Int32Array, ours: Float64Array, theirs: Float64Array): boolean {
  const order = members.toSorted((a, b) =>
    differ(ours[a]!, ours[b]!, OF_TOTALS) ? ours[a]! - ours[b]! : theirs[a]! - theirs[b]!,
  );
  const signOf = (values: Float64Array, at: number): number => {
    const [a, b] = [values[order[at - 1]!]!, values[order[at]!]!];
    return differ(a, b, OF_TOTALS) ? Math.sign(b - a) : 0;
  };
  return order.some((_, at) => at > 0 && signOf(ours, at) !== signOf(theirs, at));
}

export function compare(
  facts: Facts,
  other: Other,
): Omit<Comparison, "examples"> & { cases: number[][] } {
  const { count, groups, total, advantage, keep } = facts;
  const [ours, theirs] = other.total ? [total, other.total] : [advantage, other.advantage];
  const totalChanges = (at: number): boolean =>
    other.total !== undefined && differ(total[at]!, other.total[at]!, OF_TOTALS);
  const advantageChanges = (at: number): boolean =>
    differ(advantage[at]!, other.advantage[at]!, OF_ADVANTAGES) ||
    (other.finerGaps?.[at] ?? 0) > OF_ADVANTAGES;
  const keepChanges = (at: number): boolean =>
    other.keep !== undefined && keep[at] !== other.keep[at];
  const changes = (at: number): boolean =>
    totalChanges(at) || advantageChanges(at) || keepChanges(at);

  const gaps = ours.map((value, at) => Math.abs(value - theirs[at]!));
  const weights = gaps.map((gap, at) =>
    changes(at) ? 1e-9 + gap + Math.abs(advantage[at]! - other.advantage[at]!) : 0,
  );
  const worst = topOf(groups.count, (group) => groups.range(group, weights).high);
  return {
    other: other.name,
    same: worst.length === 0,
    totals_changed: other.total ? countOf(count, totalChanges) : null,
    largest_difference: gaps.reduce((a, b) => Math.max(a, b)),
    rankings_changed: countOf(groups.count, (group) =>
      isReranked(groups.members(group), ours, theirs),
    ),
    advantages_changed: countOf(count, advantageChanges),
    signs_flipped: countOf(
      count,
      (at) => advantageChanges(at) && advantage[at]! * other.advantage[at]! < 0,
    ),
    keeps_changed: countOf(count, keepChanges),
    cases: worst.map((group) =>
      [...groups.members(group)].sort((a, b) => weights[b]! - weights[a]!).slice(0, 4),
    ),
  };
}
