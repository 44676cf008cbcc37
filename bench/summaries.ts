/** The expected summaries of logits, for the benchmarks that run in Python. */

import { summarizeLogits } from "../src/builtins/logits.js";
import { VOCABULARY } from "./logits.js";

/** Truncates to bfloat16 in place, so that torch converts the values without rounding. */
export function cutToBfloat16(values: Float32Array): void {
  const bits = new Uint32Array(values.buffer);
  for (let at = 0; at < bits.length; at++) bits[at]! &= 0xffff0000;
}

/** The entropy of all rows, then their top1, then their top2. The rows repeat those of `tile`. */
export function referenceOf(tile: Float32Array, rows: number): number[] {
  const summaries = Array.from({ length: tile.length / VOCABULARY }, (_, row) =>
    summarizeLogits(tile.subarray(row * VOCABULARY, (row + 1) * VOCABULARY)),
  );
  return (["entropy", "top1", "top2"] as const).flatMap((part) =>
    Array.from({ length: rows }, (_, row) => summaries[row % summaries.length]![part]),
  );
}
