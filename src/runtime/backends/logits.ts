/** Helpers for rows of logits that all back ends share. */

import { refuse } from "../../base/diagnostic.js";

/**
 * The first row whose entropy is NaN, or -1. A row that starts with NaN is missing, not invalid.
 */
export function firstInvalidRow(
  entropy: Float64Array,
  firstLogitOf: (row: number) => number,
): number {
  return entropy.findIndex((value, row) => Number.isNaN(value) && !Number.isNaN(firstLogitOf(row)));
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
