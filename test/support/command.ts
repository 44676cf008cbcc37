import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { resolve } from "node:path";

/** The built command. `npm test` builds it first. */
export const CLI = resolve("dist/lib/cli.js");

export function node(args: string[], options: SpawnSyncOptions = {}) {
  return spawnSync(process.execPath, args, { maxBuffer: 2 ** 28, ...options, encoding: "utf8" });
}

export function rewardc(args: string[], options: SpawnSyncOptions = {}) {
  return node([CLI, ...args], options);
}

export function jsonLines(text: string) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
