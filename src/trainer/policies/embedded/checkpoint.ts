/** Saves the weights and Adam's state as gzipped JSON, which round-trips doubles exactly. */

import { gunzipSync, gzipSync } from "node:zlib";
import type { Row, Weights } from "./weights.js";

const FORMAT = 1;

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

export function saveWeights({ rows }: Weights): Uint8Array {
  const sorted = [...rows].sort(([a], [b]) => (a < b ? -1 : 1));
  const saved: Saved = {
    format: FORMAT,
    rows: sorted.map(([feature, { updates, values, mean, square }]) => [
      feature,
      updates,
      [...values],
      [...mean],
      [...square],
    ]),
  };
  return gzipSync(JSON.stringify(saved), { level: 1 });
}

/** `weights` must be new, because a bag that has been read keeps its old sum. */
export function loadWeights(weights: Weights, bytes: Uint8Array): void {
  const { format, rows } = JSON.parse(gunzipSync(bytes).toString()) as Saved;
  if (format !== FORMAT) {
    throw new Error(`its weights have format ${format}, which needs a later rewardc`);
  }
  for (const [feature, updates, values, mean, square] of rows) {
    const [row] = weights.bag("output", [feature]).rows as [Row];
    row.updates = updates;
    row.values.set(values);
    row.mean.set(mean);
    row.square.set(square);
  }
}
