/**
 * Lets every script work on a fresh clone: installs unless the lock file is met. When npm prepares a
 * git URL for a global install, as it does for pre-commit, it leaves out what the build needs.
 */

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  const { status } = spawnSync(
    process.execPath,
    [process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts", "--global=false"],
    {
      stdio: ["ignore", 2, 2],
    },
  );
  process.exitCode = status ?? 1;
}
