/** These tests need git and the npm registry, and test what is committed. */

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect } from "vitest";
import { folderWith } from "../support/scoring.js";

export function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

export function freshClone(): string {
  const folder = folderWith();
  run(folder, "git", "clone", "--quiet", resolve("."), ".");
  return folder;
}

/** The folder of their programs. */
export const fromCondaForge = (...packages: string[]) =>
  `${run(".", "scripts/conda-env.sh", ...packages).trim()}/bin`;
