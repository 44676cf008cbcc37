/** How much CPU time a run with the outcome alone takes, from the recipe's text to its test results. */

import { readFileSync } from "node:fs";
import { train } from "rewardc/train";
import { median, printTable } from "./measure.js";

const PATH = "recipes/outcome.reward";

export async function training(): Promise<void> {
  const source = readFileSync(PATH, "utf8");
  let seed = 0;
  const timeRuns = async (steps: number, runs: number): Promise<number> => {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const start = process.cpuUsage();
      await train(source, { path: PATH, env: "household", steps, seed: seed++ });
      const { user, system } = process.cpuUsage(start);
      times.push((user + system) / 1000);
    }
    return median(times);
  };

  const rows = [["100, the first in a process", (await timeRuns(100, 1)).toFixed(0)]];
  await timeRuns(100, 10);
  for (const steps of [100, 200, 400, 800]) {
    rows.push([String(steps), (await timeRuns(steps, 5)).toFixed(0)]);
  }
  printTable("Training in the household", ["steps", "CPU ms"], rows);
}
