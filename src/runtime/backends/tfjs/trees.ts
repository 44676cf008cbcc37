/**
 * Lays out a binary tree over each run of a column, so that all runs are folded at once.
 *
 * Each run is padded to a power of two, which at most doubles the column. A layer holds the nodes
 * of one height as `[left children | right children | roots]`, with the children in the order of
 * their parents in the layer above. So a round cuts a layer in three and combines the first two.
 */

import { sortIntoRuns } from "../../columns/shape.js";

export interface Forest {
  /** The element at each leaf. Padding has the index after the last element. */
  readonly leaves: Int32Array;
  /** How many pairs each round combines, from the leaves up. */
  readonly rounds: readonly number[];
  /**
   * The index of each run's root, once the roots of all layers are concatenated from the leaves up.
   */
  readonly roots: Int32Array;
}

const forests = new WeakMap<Int32Array, Forest>();

/** A shape caches its bounds, so each forest is built once for each shape. */
export function forestOver(bounds: Int32Array): Forest {
  if (!forests.has(bounds)) forests.set(bounds, buildForest(bounds));
  return forests.get(bounds)!;
}

/** The height of a run's tree: ceil(log2(length)). */
function heightOf(length: number): number {
  return length <= 1 ? 0 : 32 - Math.clz32(length - 1);
}

function buildForest(bounds: Int32Array): Forest {
  const heights = bounds.subarray(1).map((end, run) => heightOf(end - bounds[run]!));
  const tallest = heights.reduce((most, height) => Math.max(most, height), 0);
  const byHeight = sortIntoRuns(heights, tallest + 1);

  // The first element under each node of a layer, and the end of its run.
  const firsts = new Int32Array(heights.reduce((sum, height) => sum + (1 << height), 0));
  const ends = new Int32Array(firsts.length);
  const rounds: number[] = [];
  for (let height = tallest, width = 0; height >= 0; height--) {
    if (width > 0) rounds.unshift(width);
    for (let left = 0; left < width; left++) {
      firsts[width + left] = firsts[left]! + (1 << height);
      ends[width + left] = ends[left]!;
    }
    width *= 2;
    for (let at = byHeight.bounds[height]!; at < byHeight.bounds[height + 1]!; at++, width++) {
      firsts[width] = bounds[byHeight.order[at]!]!;
      ends[width] = bounds[byHeight.order[at]! + 1]!;
    }
  }

  const padding = bounds.at(-1)!;
  const roots = new Int32Array(heights.length);
  byHeight.order.forEach((run, place) => (roots[run] = place));
  return {
    leaves: firsts.map((first, at) => (first < ends[at]! ? first : padding)),
    rounds,
    roots,
  };
}
