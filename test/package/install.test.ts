/** Installs the package as a user would. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { Client } from "../editor/client.js";
import { jsonl, parquet, SAMPLE } from "../rollouts/reading.js";
import { jsonLines } from "../support/command.js";
import { folderWith } from "../support/scoring.js";
import { freshClone, fromCondaForge, run } from "./parts.js";

const NODES = { 20: "nodejs=20.19", 22: "nodejs=22.22", 24: "nodejs=24.16" };

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const ENTRIES = Object.keys(exports)
  .filter((key) => !key.endsWith(".json"))
  .map((key) => join("rewardc", key));

/** Under `--strict`, an entry without types is an error. The batch is large enough for worker threads. */
const PROGRAM = `
  ${ENTRIES.map((entry, at) => `export * as entry${at} from "${entry}";`).join("\n")}
  import { compile, type Scores } from "rewardc";
  const recipe = await compile("use agent reward r = agent.progress", { threads: 2 });
  const batch = recipe.batch({ steps: Int32Array.from({ length: 100_001 }, (_, at) => 10 * at) });
  (batch.columns.progress as Float64Array).fill(0.5);
  const scores: Scores = await recipe.score(batch);
  await new Promise((done) => setTimeout(done, 500));
  console.log(scores.total[99_999]);`;

const FILES = {
  "package.json": '{"type": "module"}',
  "main.ts": PROGRAM,
  "a.parquet": parquet(SAMPLE),
  "b.csv": "success\n1\n",
  "c.jsonl": jsonl(SAMPLE),
};

async function expectWorking(cwd: string, tools: string, major: string) {
  const env = { ...process.env, PATH: tools + delimiter + process.env.PATH };
  const call = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  const rewardc = (line: string) => call("node_modules/.bin/rewardc", ...line.split(" "));

  expect(call("node", "--version")).toMatch(`v${major}.`);
  expect(call("node", "main.js")).toBe("5\n");
  const rows = jsonLines(rewardc("score outcome a.parquet b.csv c.jsonl --format jsonl"));
  expect(rows.map(({ total }) => total).join("")).toBe("100111001");
  expect(rewardc("audit outcome c.jsonl --format html")).toContain("uPlot");

  rewardc(`init derl_math --out ${major}.reward`);
  expect(rewardc(`check ${major}.reward`) + rewardc(`fmt --check ${major}.reward`)).toContain(
    "stable",
  );
  expect(rewardc(`compile ${major}.reward --target python --out -`)).toContain("def math_equal(");
  rewardc(`train outcome --env household --steps 1 --out run-${major}`);
  expect(readdirSync(join(cwd, `run-${major}`))).toContain("report.html");
  expect(
    rewardc(
      "search --env household --rounds 1 --candidates 2 --steps 1 --finalists 1 --fresh-seeds 1",
    ),
  ).toContain("the best candidate");

  const client = await new Client(
    [join(cwd, "node_modules/.bin/rewardc"), "lsp"],
    join(tools, "node"),
  ).start();
  expect(await client.open("untitled:a", "use agnet")).toMatchObject([{ code: "module" }]);
  expect(await client.stop()).toBe(0);
}

test("a fresh clone tells its story, and packs to a small package that works on each Node", async () => {
  const [clone, folder] = [freshClone(), folderWith(FILES)];
  expect(run(clone, "npm", "start")).toMatch(
    /failure_can_win.*index +group +total.*reward progress =.*the recipe as given.*The search found a better recipe/s,
  );

  run(clone, "npm", "pack");
  const tarball = join(
    clone,
    readdirSync(clone).find((file) => file.endsWith(".tgz"))!,
  );
  run(".", "npx", "--no", "--", "publint", "--strict", tarball);
  run(folder, "npm", "install", tarball);
  expect(1024 * parseInt(run(folder, "du", "-sk", "node_modules"))).toBeLessThan(60e6);

  const tsc = resolve("node_modules/typescript/bin/tsc");
  run(folder, "node", tsc, "--strict", "--module", "nodenext", "--target", "es2022", "main.ts");
  for (const [major, node] of Object.entries(NODES)) {
    await expectWorking(folder, fromCondaForge(node), major);
  }
});
