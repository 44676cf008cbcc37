/** `npm run study`: trains every method on every seed, and rewrites the tables of `docs/results/methods.md`. */

import { readFileSync } from "node:fs";
import { check } from "rewardc";
import { rewriteTables } from "./markdown.js";
import { HAZARDS, METHODS, type Method } from "./methods.js";
import { runStudy } from "./runs.js";
import { hazardsTable, methodsTable, speedTable } from "./tables.js";

async function rulesOf({ path }: Method): Promise<string[]> {
  const source = readFileSync(path, "utf8").replace(/^allow \w+\s+".*"$/gm, "");
  return (await check(source, { path })).diagnostics.map(({ rule }) => rule);
}

async function expectPredictions(): Promise<void> {
  for (const {
    pair: [warned, mended],
    rule,
  } of HAZARDS) {
    if (!(await rulesOf(warned)).includes(rule)) {
      throw new Error(`${warned.path} raises no ${rule}.`);
    }
    const remaining = await rulesOf(mended);
    if (remaining.length > 0) throw new Error(`${mended.path} raises ${remaining.join(", ")}.`);
  }
}

await expectPredictions();
const results = await runStudy([...METHODS, ...HAZARDS.flatMap(({ pair }) => pair)]);

await rewriteTables("docs/results/methods.md", [
  methodsTable(results),
  speedTable(results),
  hazardsTable(results),
]);
