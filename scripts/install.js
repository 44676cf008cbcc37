/** Lets `npm start` and `npm test` work on a fresh clone: installs unless the lock file is met. */

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  const { status } = spawnSync(
    process.execPath,
    [process.env.npm_execpath, "ci", "--include=dev"],
    {
      stdio: ["ignore", 2, 2],
    },
  );
  process.exitCode = status ?? 1;
}
