/**
 * Converts intervals, inequalities and set operations to one normal form, a region. A region is a
 * list of disjoint intervals in ascending order.
 */

import { type Budget, giveUp, spend } from "../limits.js";
import { type Scalar, sign, subtract, arithmeticCost } from "../numbers/scalar.js";
import type {
  IntervalEnd,
  Inequality,
  Interval,
  List,
  Quantity,
  Region,
  MathValue,
} from "./value.js";

const MINUS_INFINITY: IntervalEnd = { at: { kind: "infinite", sign: -1 }, closed: false };
const PLUS_INFINITY: IntervalEnd = { at: { kind: "infinite", sign: 1 }, closed: false };

export const REALS = region([{ low: MINUS_INFINITY, high: PLUS_INFINITY }]);
export const EMPTY = region([]);

function region(intervals: readonly Interval[]): Region {
  return { kind: "region", intervals };
}

/** The set of real numbers that a value describes. Gives up if it describes none. */
export function asRegion(value: MathValue, budget: Budget): Region {
  switch (value.kind) {
    case "region":
      return value;
    case "quantity":
      return region([{ low: intervalEnd(value, true), high: intervalEnd(value, true) }]);
    case "tuple": {
      if (value.items.length !== 2) giveUp();
      const low = intervalEnd(value.items[0]!, value.brackets.startsWith("["));
      return regionBetween(low, intervalEnd(value.items[1]!, value.brackets.endsWith("]")), budget);
    }
    case "equation":
      return value.label === "" ? giveUp() : asRegion(value.right, budget);
    case "inequality":
      return regionOfInequality(value, budget);
    case "list":
      return regionOfList(value, budget);
    default:
      return giveUp();
  }
}

function intervalEnd(at: MathValue, closed: boolean): IntervalEnd {
  if (at.kind === "infinite") return { at, closed: false };
  return at.kind === "quantity" ? { at, closed } : giveUp();
}

function regionBetween(low: IntervalEnd, high: IntervalEnd, budget: Budget): Region {
  return compareEnds(low, high, budget) < 0 ? region([{ low, high }]) : giveUp();
}

function regionOfInequality({ sides, signs, subject }: Inequality, budget: Budget): Region {
  if (subject < 0) giveUp();
  if (signs[0] === "≠") return complement(asRegion(sides[1 - subject]!, budget));
  const [below, above] = [sides[subject - 1], sides[subject + 1]];
  const low = below ? intervalEnd(below, signs[subject - 1] === "≤") : MINUS_INFINITY;
  const high = above ? intervalEnd(above, signs[subject] === "≤") : PLUS_INFINITY;
  return regionBetween(low, high, budget);
}

/** `x > 0 and x ≠ 1` is an intersection. `x < 0 and x > 1` can only mean a union. */
function regionOfList({ joiner, items }: List, budget: Budget): Region {
  if (new Set(items.flatMap(constrainedNames)).size > 1) giveUp();
  if (joiner === "set" && items.some((item) => item.kind !== "quantity")) giveUp();
  const regions = items.map((item) => asRegion(item, budget));
  if (joiner !== "and" || !items.some((item) => item.kind === "inequality")) {
    return union(regions, budget);
  }
  const common = intersection(regions, budget);
  return common.intervals.length > 0 ? common : union(regions, budget);
}

/** The names of the variables that a value constrains. */
export function constrainedNames(value: MathValue): string[] {
  if (value.kind === "list") return value.items.flatMap(constrainedNames);
  if (value.kind === "equation") return spellings(value.left);
  return value.kind === "inequality" ? spellings(value.sides[value.subject]) : [];
}

function spellings(value: MathValue | undefined): string[] {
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
    const reach = compareEnds(interval.high, last.high, budget);
    if (reach > 0 || (reach === 0 && interval.high.closed)) {
      merged[merged.length - 1] = { low: last.low, high: interval.high };
    }
  }
  return region(merged);
}

/** Sorts by insertion, so that JavaScript and Python spend the same operations. */
function ascending(regions: readonly Region[], budget: Budget): Interval[] {
  const sorted: Interval[] = [];
  for (const interval of regions.flatMap((each) => each.intervals)) {
    const before = sorted.findLastIndex(({ low }) => {
      const position = compareEnds(low, interval.low, budget);
      return position < 0 || (position === 0 && low.closed);
    });
    sorted.splice(before + 1, 0, interval);
  }
  return sorted;
}

function leavesGap(high: IntervalEnd, low: IntervalEnd, budget: Budget): boolean {
  const position = compareEnds(high, low, budget);
  return position < 0 || (position === 0 && !high.closed && !low.closed);
}

export function complement({ intervals }: Region): Region {
  const flip = (old: IntervalEnd): IntervalEnd => intervalEnd(old.at, !old.closed);
  const lows = [MINUS_INFINITY, ...intervals.map(({ high }) => flip(high))];
  const highs = [...intervals.map(({ low }) => flip(low)), PLUS_INFINITY];
  const gaps = lows.map((low, index) => ({ low, high: highs[index]! }));
  return region(gaps.filter(({ low, high }) => infiniteSign(low) < 1 && infiniteSign(high) > -1));
}

export function intersection(regions: readonly Region[], budget: Budget): Region {
  return complement(union(regions.map(complement), budget));
}

function infiniteSign({ at }: IntervalEnd): number {
  return at.kind === "infinite" ? at.sign : 0;
}

/**
 * Compares two endpoints. Endpoints with variables are ordered by their values at the first sample
 * point.
 */
function compareEnds(a: IntervalEnd, b: IntervalEnd, budget: Budget): number {
  if (a.at.kind === "infinite" || b.at.kind === "infinite") {
    return infiniteSign(a) - infiniteSign(b);
  }
  const [x, y] = [position(a.at), position(b.at)];
  spend(budget, arithmeticCost(x) + arithmeticCost(y));
  return sign(subtract(x, y));
}

function position(quantity: Quantity): Scalar {
  return quantity.samples[0] ?? giveUp();
}
