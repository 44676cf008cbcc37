/** Installs the package as a user would. It needs git and the npm registry, and tests what is committed. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { jsonLines, node } from "../support/command.js";
import { folderWith } from "../support/scoring.js";

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

function freshClone(): string {
  const folder = folderWith();
  run(folder, "git", "clone", "--quiet", resolve("."), ".");
  return folder;
}

function packed(): string {
  const clone = freshClone();
  run(clone, "npm", "pack");
  return join(
    clone,
    readdirSync(clone).find((file) => file.endsWith(".tgz"))!,
  );
}

/** Large enough for worker threads, whose file has to be in the package too. */
const PROGRAM = `
  import { compile, type Scores } from "rewardc";
  import type { Environment } from "rewardc/train";
  import type { Summary } from "rewardc/search";
  export type Mine = [Environment<string>, Summary];
  const recipe = await compile("use agent reward r = agent.progress", { threads: 2 });
  const batch = recipe.batch({ steps: Int32Array.from({ length: 100_001 }, (_, at) => 10 * at) });
  (batch.columns.progress as Float64Array).fill(0.5);
  const scores: Scores = await recipe.score(batch);
  await new Promise((done) => setTimeout(done, 500));
  console.log(scores.total[99_999]);`;

test("npm start works on a fresh clone", () => {
  expect(run(freshClone(), "npm", "start")).toMatch(
    /failure_can_win.*index +group +total.*reward found =.*the recipe as given/s,
  );
});

test.each([
  ["npm pack", packed],
  ["a git URL", () => `git+${pathToFileURL(resolve("."))}`],
])("the command and the library work when installed from %s", (_, source) => {
  const folder = folderWith({ "package.json": '{"type": "module"}', "main.ts": PROGRAM });
  run(folder, "npm", "install", source());

  const files = ["recipes/derl_math.reward", "examples/math.jsonl"].map(
    (file) => `node_modules/rewardc/${file}`,
  );
  const rows = jsonLines(
    run(folder, "npx", "--no", "rewardc", "score", ...files, "--format", "jsonl"),
  );
  expect(rows[0].total).toBeCloseTo(1.25);

  run(folder, "npx", "--no", "rewardc", "compile", files[0], "--target", "python", "--out", "r.py");
  expect(readFileSync(join(folder, "r.py"), "utf8")).toContain("def math_equal(");

  const outcome = "node_modules/rewardc/recipes/outcome.reward";
  run(
    folder,
    "npx",
    "--no",
    "rewardc",
    "train",
    outcome,
    "--env",
    "household",
    "--steps",
    "1",
    "--out",
    "run",
  );
  expect(readdirSync(join(folder, "run"))).toContain("report.html");

  const small = "--env household --rounds 1 --steps 1 --finalists 1 --fresh-seeds 1".split(" ");
  expect(run(folder, "npx", "--no", "rewardc", "search", ...small)).toContain("reward found =");

  const tsc = resolve("node_modules/typescript/bin/tsc");
  run(folder, "node", tsc, "--strict", "--module", "nodenext", "--target", "es2022", "main.ts");
  const { stdout, stderr, status } = node(["main.js"], { cwd: folder });
  expect([status, stdout, stderr]).toEqual([0, "5\n", ""]);
});
