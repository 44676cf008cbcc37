/** `npm run study`: trains every method on every seed, and rewrites the tables of `docs/results/methods.md`. */

import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { check } from "rewardc";
import { rewriteTables } from "./markdown.js";
import { HAZARDS, METHODS, type Method } from "./methods.js";
import { hazardsTable, methodsTable, SEEDS, type Results } from "./tables.js";
import type { Result } from "./trial.js";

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

async function runTrials(methods: readonly Method[]): Promise<Results> {
  const results = new Map(methods.map((method) => [method, [] as Result[]]));
  const trials = methods.flatMap((method) =>
    Array.from({ length: SEEDS }, (_, seed) => ({ method, seed })),
  );
  const queue = trials.values();
  const work = async (): Promise<void> => {
    const child = fork(new URL("trial.ts", import.meta.url), { serialization: "advanced" });
    child.on("exit", (status) => status && process.exit(status));
    for (const trial of queue) {
      if (trial.seed === 0) console.error(trial.method.title);
      child.send(trial);
      [results.get(trial.method)![trial.seed]] = (await once(child, "message")) as [Result];
    }
    child.disconnect();
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}

await expectPredictions();
const results = await runTrials([...new Set([...METHODS, ...HAZARDS.flatMap(({ pair }) => pair)])]);

await rewriteTables("docs/results/methods.md", [methodsTable(results), hazardsTable(results)]);
