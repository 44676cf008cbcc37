/** These tests need git and the npm registry, and test what is committed. */

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { folderWith } from "../support/scoring.js";

export const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

export function freshClone(): string {
  const folder = folderWith();
  run(folder, "git", "clone", "--quiet", resolve("."), ".");
  return folder;
}

/** The folder of their programs. */
export const fromCondaForge = (...packages: string[]) =>
  `${run(".", "scripts/conda-env.sh", ...packages).trim()}/bin`;
