import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

/** The path of a published data file. None is committed: REWARDC_DATA names their folder. */
export function dataPath(name: string): string {
  const folder = process.env.REWARDC_DATA;
  if (!folder) throw new Error("Set REWARDC_DATA to the folder of published rollouts.");
  const path = resolve(folder, name);
  if (!existsSync(path)) throw new Error(`${path} is missing: check REWARDC_DATA.`);
  return path;
}

export function readDataLines<Row>(name: string): Row[] {
  const lines = readFileSync(dataPath(name), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}
