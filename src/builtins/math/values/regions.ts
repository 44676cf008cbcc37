/** Sets of real numbers, kept in one normal form, however they were written. */

import { type Budget, giveUp, spend } from "../limits.js";
import { type Scalar, sign, subtract, weight } from "../numbers/scalar.js";
import type { End, Inequality, Interval, List, Quantity, Region, Value } from "./value.js";

const BOTTOM: End = { at: { kind: "infinite", sign: -1 }, closed: false };
const TOP: End = { at: { kind: "infinite", sign: 1 }, closed: false };

export const REALS = region([{ low: BOTTOM, high: TOP }]);
export const EMPTY = region([]);

function region(intervals: readonly Interval[]): Region {
  return { kind: "region", intervals };
}

/** Gives up on a value that describes no set of real numbers. */
export function asRegion(value: Value, budget: Budget): Region {
  switch (value.kind) {
    case "region":
      return value;
    case "quantity":
      return region([{ low: end(value, true), high: end(value, true) }]);
    case "tuple": {
      if (value.items.length !== 2) giveUp();
      const low = end(value.items[0]!, value.brackets.startsWith("["));
      return between(low, end(value.items[1]!, value.brackets.endsWith("]")), budget);
    }
    case "equation":
      return value.label === "" ? giveUp() : asRegion(value.right, budget);
    case "inequality":
      return solutions(value, budget);
    case "list":
      return combined(value, budget);
    default:
      return giveUp();
  }
}

function end(at: Value, closed: boolean): End {
  if (at.kind === "infinite") return { at, closed: false };
  return at.kind === "quantity" ? { at, closed } : giveUp();
}

function between(low: End, high: End, budget: Budget): Region {
  return order(low, high, budget) < 0 ? region([{ low, high }]) : giveUp();
}

function solutions({ sides, signs, subject }: Inequality, budget: Budget): Region {
  if (subject < 0) giveUp();
  if (signs[0] === "≠") return complement(asRegion(sides[1 - subject]!, budget));
  const [below, above] = [sides[subject - 1], sides[subject + 1]];
  const low = below ? end(below, signs[subject - 1] === "≤") : BOTTOM;
  const high = above ? end(above, signs[subject] === "≤") : TOP;
  return between(low, high, budget);
}

/** `x > 0 and x ≠ 1` is an intersection. `x < 0 and x > 1` can only mean a union. */
function combined({ joiner, items }: List, budget: Budget): Region {
  if (new Set(items.flatMap(subjects)).size > 1) giveUp();
  if (joiner === "set" && items.some((item) => item.kind !== "quantity")) giveUp();
  const regions = items.map((item) => asRegion(item, budget));
  if (joiner !== "and" || !items.some((item) => item.kind === "inequality")) {
    return union(regions, budget);
  }
  const common = intersection(regions, budget);
  return common.intervals.length > 0 ? common : union(regions, budget);
}

/** The names of what a value constrains. */
export function subjects(value: Value): string[] {
  if (value.kind === "list") return value.items.flatMap(subjects);
  if (value.kind === "equation") return spellings(value.left);
  return value.kind === "inequality" ? spellings(value.sides[value.subject]) : [];
}

function spellings(value: Value | undefined): string[] {
  return value && "spelling" in value ? [value.spelling] : [];
}

export function union(regions: readonly Region[], budget: Budget): Region {
  const merged: Interval[] = [];
  for (const interval of ascending(regions, budget)) {
    const last = merged.at(-1);
    if (last === undefined || leavesGap(last.high, interval.low, budget)) {
      merged.push(interval);
      continue;
    }
    const reach = order(interval.high, last.high, budget);
    if (reach > 0 || (reach === 0 && interval.high.closed)) {
      merged[merged.length - 1] = { low: last.low, high: interval.high };
    }
  }
  return region(merged);
}

/** By insertion, so that the count of comparisons does not depend on the host's sort. */
function ascending(regions: readonly Region[], budget: Budget): Interval[] {
  const sorted: Interval[] = [];
  for (const interval of regions.flatMap((each) => each.intervals)) {
    const before = sorted.findLastIndex(({ low }) => {
      const position = order(low, interval.low, budget);
      return position < 0 || (position === 0 && low.closed);
    });
    sorted.splice(before + 1, 0, interval);
  }
  return sorted;
}

function leavesGap(high: End, low: End, budget: Budget): boolean {
  const position = order(high, low, budget);
  return position < 0 || (position === 0 && !high.closed && !low.closed);
}

export function complement({ intervals }: Region): Region {
  const flip = (old: End): End => end(old.at, !old.closed);
  const lows = [BOTTOM, ...intervals.map(({ high }) => flip(high))];
  const highs = [...intervals.map(({ low }) => flip(low)), TOP];
  const gaps = lows.map((low, index) => ({ low, high: highs[index]! }));
  return region(gaps.filter(({ low, high }) => infiniteSign(low) < 1 && infiniteSign(high) > -1));
}

export function intersection(regions: readonly Region[], budget: Budget): Region {
  return complement(union(regions.map(complement), budget));
}

function infiniteSign({ at }: End): number {
  return at.kind === "infinite" ? at.sign : 0;
}

/** Ends with variables are ordered by their values at the first point. */
function order(a: End, b: End, budget: Budget): number {
  if (a.at.kind === "infinite" || b.at.kind === "infinite") {
    return infiniteSign(a) - infiniteSign(b);
  }
  const [x, y] = [position(a.at), position(b.at)];
  spend(budget, weight(x) + weight(y));
  return sign(subtract(x, y));
}

function position(quantity: Quantity): Scalar {
  return quantity.samples[0] ?? giveUp();
}
