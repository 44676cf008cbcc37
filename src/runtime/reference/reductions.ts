/** What the reductions mean. Each runs over the kept elements of a unit, a part or a list. */

import type { Node, Reducer } from "../../compiler/graph.js";
import { emptyOf, gather, tabulate, type Column } from "../columns.js";
import { firstWhere, sortIntoRuns, type Runs } from "../shape.js";

/** The numbers `from <= index < to`, of which there is at least one. */
type Statistic = (numbers: Float64Array, from: number, to: number) => number;

function folding(start: number, combine: (a: number, b: number) => number): Statistic {
  return (numbers, from, to) => {
    let result = start;
    for (let at = from; at < to; at++) result = combine(result, numbers[at]!);
    return result;
  };
}

const sum: Statistic = (numbers, from, to) => {
  let result = 0;
  for (let at = from; at < to; at++) result += numbers[at]!;
  return result;
};

function allEqual(numbers: Float64Array, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (numbers[at] !== numbers[from]) return false;
  return true;
}

const mean: Statistic = (numbers, from, to) =>
  allEqual(numbers, from, to) ? numbers[from]! : sum(numbers, from, to) / (to - from);

const std: Statistic = (numbers, from, to) => {
  if (allEqual(numbers, from, to)) return 0;
  const centre = mean(numbers, from, to);
  let squares = 0;
  for (let at = from; at < to; at++) squares += (numbers[at]! - centre) ** 2;
  return Math.sqrt(squares / Math.max(to - from - 1, 1));
};

const median: Statistic = (numbers, from, to) => {
  // NaN sorts last.
  const sorted = numbers.subarray(from, to).sort();
  if (Number.isNaN(sorted.at(-1))) return NaN;
  return mean(sorted, (sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
};

const STATISTICS: Readonly<Record<Exclude<Reducer, "first" | "last">, Statistic>> = {
  sum,
  mean,
  std,
  median,
  min: folding(Infinity, Math.min),
  max: folding(-Infinity, Math.max),
  count: sum,
  any: folding(0, Math.max),
  all: folding(1, Math.min),
};

/** The kept elements of each part. `parts` gives every element's part. */
export function keptRuns(parts: Int32Array, partCount: number, where: Float64Array): Runs {
  return sortIntoRuns(
    parts.map((part, at) => (where[at] ? part : -1)),
    partCount,
  );
}

/** One result for each run. None is -0, whose sign would depend on the order of the work. */
export function reduceRuns(
  node: Node,
  reducer: Reducer,
  x: Column,
  { order, bounds }: Runs,
): Column {
  const kept = gather(x, order);
  return tabulate(node, bounds.length - 1, (run) => {
    const [from, to] = [bounds[run]!, bounds[run + 1]!];
    if (from === to) return reducer === "all" ? 1 : emptyOf(node);
    const result =
      reducer === "first" || reducer === "last"
        ? kept[reducer === "first" ? from : to - 1]!
        : STATISTICS[reducer](kept as Float64Array, from, to);
    return result === 0 ? 0 : result;
  });
}

/** Numbers the parts into which equal keys split each unit. */
export function splitByKey(
  bounds: Int32Array,
  keys: Float64Array,
): [parts: Int32Array, count: number] {
  const parts = new Int32Array(keys.length);
  let count = 0;
  for (let unit = 0; unit + 1 < bounds.length; unit++) {
    const partOf = new Map<number, number>();
    for (let at = bounds[unit]!; at < bounds[unit + 1]!; at++) {
      let part = partOf.get(keys[at]!);
      if (part === undefined) partOf.set(keys[at]!, (part = count++));
      parts[at] = part;
    }
  }
  return [parts, count];
}

/** How many kept elements of its part are lower, plus half of the other kept ones that are equal. */
export function rank(
  x: Float64Array,
  where: Float64Array,
  parts: Int32Array,
  { order, bounds }: Runs,
): Float64Array {
  const sorted = gather(x, order) as Float64Array;
  for (let run = 0; run + 1 < bounds.length; run++) {
    sorted.subarray(bounds[run], bounds[run + 1]).sort();
  }

  return x.map((value, at) => {
    const [from, to] = [bounds[parts[at]!]!, bounds[parts[at]! + 1]!];
    if (from < to && Number.isNaN(sorted[to - 1])) return NaN;
    const lower = firstWhere(from, to, (index) => !(sorted[index]! < value));
    const notHigher = firstWhere(from, to, (index) => !(sorted[index]! <= value));
    return lower - from + (notHigher - lower - where[at]!) / 2;
  });
}
