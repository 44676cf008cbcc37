/** Saves the weights and Adam's state as gzipped JSON, which round-trips doubles exactly. */

import { gunzipSync, gzipSync } from "node:zlib";
import { WIDTH, type Weights } from "./weights.js";

/**
 * Both formats have the same layout. The weights of format 1 were trained without the states of
 * things (see `features.ts`) and have no rows for them, so such a policy goes on without them.
 */
const [FORMAT_WITHOUT_THINGS, FORMAT] = [1, 2];

interface Saved {
  readonly format: number;
  readonly rows: [
    feature: string,
    updates: number,
    values: number[],
    mean: number[],
    square: number[],
  ][];
}

export function saveWeights(
  { rows, updates, values, mean, square }: Weights,
  tracksThings: boolean,
): Uint8Array {
  const sorted = [...rows].sort(([a], [b]) => (a < b ? -1 : 1));
  const cellsOf = (table: Float64Array, row: number): number[] => [
    ...table.subarray(row * WIDTH, (row + 1) * WIDTH),
  ];
  const saved: Saved = {
    format: tracksThings ? FORMAT : FORMAT_WITHOUT_THINGS,
    rows: sorted.map(([feature, row]) => [
      feature,
      updates[row]!,
      cellsOf(values, row),
      cellsOf(mean, row),
      cellsOf(square, row),
    ]),
  };
  return gzipSync(JSON.stringify(saved), { level: 1 });
}

/** `weights` must be new, because a bag that has been read keeps its old sum. */
export function loadWeights(weights: Weights, bytes: Uint8Array): { tracksThings: boolean } {
  const { format, rows } = JSON.parse(gunzipSync(bytes).toString()) as Saved;
  if (format !== FORMAT && format !== FORMAT_WITHOUT_THINGS) {
    throw new Error(`its weights have format ${format}, which needs a later rewardc`);
  }
  for (const [feature, updates, values, mean, square] of rows) {
    const row = weights.rowOf(feature, "output");
    weights.updates[row] = updates;
    weights.values.set(values, row * WIDTH);
    weights.mean.set(mean, row * WIDTH);
    weights.square.set(square, row * WIDTH);
  }
  return { tracksThings: format === FORMAT };
}
