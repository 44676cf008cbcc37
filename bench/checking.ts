/** How fast the checker is, and how often it cannot decide. Each time includes parsing. */

import { readdirSync, readFileSync } from "node:fs";
import { check } from "rewardc";
import { FAMILIES, randomFormula } from "../test/support/formulas.js";
import { Random } from "../test/support/random.js";
import { median, printTable, timerOf } from "./measure.js";

const [WARM_UP, FORMULAS] = [2_000, 10_000];

export async function formulas(): Promise<void> {
  const rows = [];
  for (const [name, family] of Object.entries(FAMILIES)) {
    const random = new Random(1);
    const draw = (count: number): string[] =>
      random.many(count, () => randomFormula(random, family));
    for (const source of draw(WARM_UP)) await check(source);

    const counts = { stable: 0, unstable: 0, invalid: 0, unknown: 0, undecided: 0 };
    const sources = draw(FORMULAS);
    const start = performance.now();
    for (const source of sources) {
      const { structure, diagnostics } = await check(source);
      counts[structure!]++;
      if (diagnostics.some(({ rule }) => rule === "undecided")) counts.undecided++;
    }
    const rate = FORMULAS / ((performance.now() - start) / 1000);
    const share = (100 * counts.unknown) / (FORMULAS - counts.invalid);
    rows.push([name, rate.toFixed(0), ...Object.values(counts).map(String), share.toFixed(2)]);
  }
  const columns = ["stable", "unstable", "invalid", "unknown", "with `undecided`"];
  printTable(
    `Checking ${FORMULAS} formulas`,
    ["", "a second", ...columns, "% unknown of not invalid"],
    rows,
  );
}

/**
 * Times each shipped recipe as it is, and without its `allow` lines so that every witness is
 * needed.
 */
export async function shipped(): Promise<void> {
  const rows = [];
  for (const file of readdirSync("recipes")) {
    const path = `recipes/${file}`;
    const asShipped = readFileSync(path, "utf8");
    const row = [file];
    for (const source of [asShipped, asShipped.replace(/^allow \w+\s+".*"$/gm, "")]) {
      const timer = timerOf(() => check(source, { path }));
      await timer(10);
      row.push(median(await timer(15)).toFixed(1));
    }
    rows.push(row);
  }
  printTable("Checking the shipped recipes", ["", "ms", "ms without `allow`"], rows);
}
