/**
 * The ragged shape of a batch: groups of episodes of steps of tokens. Each level is a flat array,
 * with offsets as in Arrow's lists. An element's "unit" is its ancestor at some coarser level.
 */

import { levelsBetween } from "../../compiler/levels.js";
import type { Level } from "../../parser/syntax.js";

/**
 * Each level's offsets: where each parent's first element is, and then where the last parent ends.
 */
export type Starts = Readonly<Record<"episode" | "step" | "token", Int32Array>>;

/** No level of a batch may have more elements: offsets in bytes have to fit in 31 bits. */
export const MAX_ELEMENTS = 200_000_000;

/** 0, 1, …, count. */
export function countingTo(count: number): Int32Array {
  const offsets = new Int32Array(count + 1);
  for (let index = 0; index <= count; index++) offsets[index] = index;
  return offsets;
}

/** A placeholder for the token offsets of a recipe that reads no tokens. */
export const NO_TOKENS = countingTo(0);

/** The offsets of a batch, with a cache of the index tables that are derived from them. */
export class Shape {
  readonly starts: Readonly<Record<Exclude<Level, "batch">, Int32Array>>;
  private readonly derived = new Map<string, Int32Array>();

  constructor(starts: Starts) {
    this.starts = { group: Int32Array.of(0, starts.episode.length - 1), ...starts };
  }

  count(level: Level): number {
    return level === "batch" ? 1 : this.starts[level].at(-1)!;
  }

  /** Where each unit of `coarse` has its first element of `fine`, and where the last one ends. */
  bounds(coarse: Level, fine: Level): Int32Array {
    return this.cached(`${coarse} to ${fine}`, () => {
      const [first, ...rest] = levelsBetween(coarse, fine).map(
        (level) => this.starts[level as "step"],
      );
      const descend = (bounds: Int32Array, starts: Int32Array): Int32Array =>
        bounds.map((at) => starts[at]!);
      return rest.reduce(descend, first ?? countingTo(this.count(fine)));
    });
  }

  /** For each element of `fine`, the unit of `coarse` that it belongs to. */
  owners(fine: Level, coarse: Level): Int32Array {
    return this.cached(`${fine} in ${coarse}`, () => ownersOf(this.bounds(coarse, fine)));
  }

  private cached(key: string, derive: () => Int32Array): Int32Array {
    if (!this.derived.has(key)) this.derived.set(key, derive());
    return this.derived.get(key)!;
  }
}

export function ownersOf(bounds: Int32Array): Int32Array {
  const owners = new Int32Array(bounds.at(-1)!);
  for (let unit = 0; unit + 1 < bounds.length; unit++) {
    for (let at = bounds[unit]!; at < bounds[unit + 1]!; at++) owners[at] = unit;
  }
  return owners;
}

export function sizesOf(bounds: Int32Array): Float64Array {
  const sizes = new Float64Array(bounds.length - 1);
  for (let unit = 0; unit < sizes.length; unit++) sizes[unit] = bounds[unit + 1]! - bounds[unit]!;
  return sizes;
}

/** The inverse of `sizesOf`. */
export function offsetsOf(sizes: ArrayLike<number>): Int32Array {
  const bounds = new Int32Array(sizes.length + 1);
  for (let unit = 0; unit < sizes.length; unit++) bounds[unit + 1] = bounds[unit]! + sizes[unit]!;
  return bounds;
}

/** Elements arranged in runs: `order` lists them, and `bounds` says where each run starts in it. */
export interface Runs {
  readonly order: Int32Array;
  readonly bounds: Int32Array;
}

/** A stable counting sort of the elements by bucket. Elements in bucket -1 are left out. */
export function sortIntoRuns(buckets: ArrayLike<number>, bucketCount: number): Runs {
  const sizes = new Int32Array(bucketCount);
  for (let at = 0; at < buckets.length; at++) if (buckets[at]! >= 0) sizes[buckets[at]!]!++;
  const bounds = offsetsOf(sizes);
  const next = bounds.slice();
  const order = new Int32Array(bounds.at(-1)!);
  for (let at = 0; at < buckets.length; at++) {
    if (buckets[at]! >= 0) order[next[buckets[at]!]!++] = at;
  }
  return { order, bounds };
}

/** The elements of the chosen units, unit after unit. */
export function childrenOf(units: Int32Array, starts: Int32Array): Runs {
  const bounds = offsetsOf(units.map((unit) => starts[unit + 1]! - starts[unit]!));
  const order = new Int32Array(bounds.at(-1)!);
  units.forEach((unit, place) => {
    const shift = starts[unit]! - bounds[place]!;
    for (let at = bounds[place]!; at < bounds[place + 1]!; at++) order[at] = at + shift;
  });
  return { order, bounds };
}

/** Binary search for the first index that passes a monotone test. Returns `to` if none does. */
export function firstWhere(from: number, to: number, passes: (index: number) => boolean): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (passes(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}
