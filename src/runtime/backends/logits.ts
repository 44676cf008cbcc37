/** What the back ends share about rows of logits. */

import { refuse } from "../../base/diagnostic.js";

/** A row that starts with NaN is missing. Any other that has no summaries is a fault. */
export function firstFault(entropy: Float64Array, startOf: (row: number) => number): number {
  return entropy.findIndex((value, row) => Number.isNaN(value) && !Number.isNaN(startOf(row)));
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
