/** How long a run with the outcome alone takes, from the recipe's text to its test results. */

import { readFileSync } from "node:fs";
import { train } from "rewardc/train";
import { median, printTable, timerOf } from "./measure.js";

const PATH = "recipes/outcome.reward";

export async function training(): Promise<void> {
  const source = readFileSync(PATH, "utf8");
  let seed = 0;
  const timerFor = (steps: number) =>
    timerOf(() => train(source, { path: PATH, env: "household", steps, seed: seed++ }));

  const rows = [["100, the first in a process", (await timerFor(100)(1))[0]!.toFixed(0)]];
  await timerFor(100)(3);
  for (const steps of [100, 200, 400, 800]) {
    rows.push([String(steps), median(await timerFor(steps)(5)).toFixed(0)]);
  }
  printTable("Training in the household", ["steps", "ms"], rows);
}
