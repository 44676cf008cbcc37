/** The means with which runs and searches summarize their results. */

import { meanOf } from "../runtime/columns/columns.js";
import type { Nested } from "../runtime/scoring/scores.js";

/** The mean of all values at any depth, or 0 if there are none. */
export function meanOrZero(values: readonly Nested<number | boolean>[]): number {
  const flat = values.some(Array.isArray) ? values.flat(2) : (values as (number | boolean)[]);
  return flat.length > 0 ? meanOf(flat) : 0;
}

/** The mean of each field over some records, which all have the same fields. */
export function meansOf(
  records: readonly Readonly<Record<string, Nested<number | boolean>>>[],
): Readonly<Record<string, number>> {
  const names = Object.keys(records[0] ?? {});
  return Object.fromEntries(
    names.map((name) => [name, meanOrZero(records.map((record) => record[name]!))]),
  );
}
