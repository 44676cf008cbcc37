/** What the search's tests share. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadSpecification } from "../../src/api/program.js";
import { Gate } from "../../src/search/gate.js";
import { BaseRecipe, DEFAULT_BASES } from "../../src/search/space/base.js";
import { spaceOf } from "../../src/search/space/open.js";
import { survey } from "../../src/trainer/session.js";
import { jsonLines } from "../support/command.js";

export const baseOf = (text = DEFAULT_BASES.formula, path = "base.reward") =>
  new BaseRecipe(loadSpecification({ path, text }));

/** What the household and the embedded policy supply. */
export const HOUSEHOLD = await survey({ env: "household", policy: "embedded", seed: 0 });

export function recipeSpaceOf(text = DEFAULT_BASES.recipe, supply = HOUSEHOLD, gate = "strict") {
  const base = new BaseRecipe(baseOf(text).specification, supply?.inputs);
  return spaceOf(
    { space: "recipe", steps: 100 },
    base,
    supply ?? undefined,
    new Gate(gate, base),
    expect.unreachable,
  );
}

export const linesOf = (...path: string[]) =>
  existsSync(join(...path)) ? jsonLines(readFileSync(join(...path), "utf8")) : [];

/** The files that a user reads after a search. */
export const resultsIn = (folder: string) =>
  Object.fromEntries(
    ["best.reward", "candidates.jsonl", "summary.json", "report.html"].map((name) => [
      name,
      readFileSync(join(folder, name), "utf8"),
    ]),
  );

/**
 * A trainer for `--evaluate`. It logs each call to `calls.jsonl`, and its score follows from the
 * recipe and the seed. `trouble` is code that runs first, and sees `call` and the `earlier` ones.
 */
export const trainerWith = (trouble = "") => `
  import fs from "node:fs";
  import { createHash } from "node:crypto";
  const { REWARDC_RECIPE, REWARDC_SEED, REWARDC_OUT, REWARDC_SPLIT, REWARDC_START } = process.env;
  const source = fs.readFileSync(REWARDC_RECIPE, "utf8");
  const call = { source, seed: Number(REWARDC_SEED), out: REWARDC_OUT, split: REWARDC_SPLIT, start: REWARDC_START, pid: process.pid };
  const earlier = fs.existsSync("calls.jsonl") ? fs.readFileSync("calls.jsonl", "utf8").split("\\n").slice(0, -1).map(JSON.parse) : [];
  fs.appendFileSync("calls.jsonl", JSON.stringify(call) + "\\n");
  let score = (1 + createHash("sha256").update(source + call.seed).digest()[0]) / 256;
  ${trouble}
  console.log("epoch 3");
  console.log(score);`;

export const EVALUATE = ["--evaluate", `"${process.execPath}" trainer.mjs`];

export const flagsOf = (options: Record<string, string | number>) =>
  Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nobody may be there to reap an orphan.
    return !/\) Z /.test(existsSync("/proc") ? readFileSync(`/proc/${pid}/stat`, "utf8") : "");
  } catch {
    return false;
  }
}
