/** Confidence intervals and Markdown tables, which all studies share. */

import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { meanOrZero } from "../../src/experiment/means.js";

/** Student's t for 95%, by the degrees of freedom from 1. */
const T_95 = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];

/** Beyond the table it uses the Cornish-Fisher expansion, which is right to 0.001 there. */
function studentsT(degrees: number): number {
  const expansion = [1.959964, 2.372271, 2.822499, 2.55585];
  if (degrees <= T_95.length) return T_95[degrees - 1] ?? NaN;
  return expansion.reduce((sum, coefficient, power) => sum + coefficient / degrees ** power, 0);
}

export interface Estimate {
  readonly mean: number;
  readonly margin: number;
}

export function estimate(values: readonly number[]): Estimate {
  const [mean, count] = [meanOrZero(values), values.length];
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (count - 1);
  return { mean, margin: studentsT(count - 1) * Math.sqrt(variance / count) };
}

export function formatEstimate({ mean, margin }: Estimate, digits: number): string {
  return mean.toFixed(digits) + (Number.isNaN(margin) ? "" : ` ± ${margin.toFixed(digits)}`);
}

export function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  return [titles, titles.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

/** Replaces the page's tables in order, after skipping the first `skipped`. */
export async function rewriteTables(page: string, tables: string[], skipped = 0): Promise<void> {
  let index = -skipped;
  const text = readFileSync(page, "utf8").replace(
    /^(?:\|.*\n)+/gm,
    (old) => `${tables[index++] ?? old.trimEnd()}\n`,
  );
  writeFileSync(page, await format(text, { ...(await resolveConfig(page)), filepath: page }));
  console.log(`Wrote ${page}. Check that its prose still agrees with the tables.`);
}
