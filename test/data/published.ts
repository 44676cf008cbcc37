import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

/** The path of a published data file. None is committed: REWARDC_DATA names their folder. */
export function dataPath(name: string): string {
  const path = resolve(process.env.REWARDC_DATA ?? "../shared/data", name);
  if (!existsSync(path)) {
    throw new Error(`${path} is missing: set REWARDC_DATA to the folder of published rollouts.`);
  }
  return path;
}

export function readDataLines<Row>(name: string): Row[] {
  const lines = readFileSync(dataPath(name), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}
