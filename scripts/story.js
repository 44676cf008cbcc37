/** `npm start`: a recipe is checked, rollouts are scored, and a better recipe is found. */

import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const RECIPE = "examples/bonus.reward";

function show(sentence, ...args) {
  console.log(`\n${sentence}\n\n$ rewardc ${args.join(" ")}`);
  const { status } = spawnSync(process.execPath, ["dist/lib/cli.js", ...args], {
    stdio: "inherit",
  });
  if (status !== 0) process.exit(status ?? 1);
}

show(
  "1. This recipe pays for a success, and a little for each valid action. Check it.",
  "check",
  RECIPE,
);
show(
  "2. Score two successes and two failures. The last one only looks around, and wins.",
  ...["score", RECIPE, "examples/bonus.jsonl"],
);
const out = mkdtempSync(join(tmpdir(), "rewardc-"));
show(
  "3. Search for a better one. Each trial trains a small policy in a text world.",
  ...["search", "--env", "household", "--from", RECIPE, "--out", out],
);
console.log(`The charts are in ${join(out, "report.html")}.`);
