/** What the commands do about a grader that prints, throws or hangs. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, jsonLines, rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";

const RECIPE = `use agent
input verdict: episode number? in [0, 1] from judge() where agent.success or train.step >= 0
goal = agent.success
reward outcome = agent.success
reward judged = 0.1 * default(verdict, 0)
`;

const folderFor = (judge: string) =>
  folderWith({
    "a.reward": RECIPE,
    "g.mjs": `export function judge() { ${judge} }`,
    "r.jsonl": '{"group": 1, "train_step": 0, "success": true}\n'.repeat(2),
  });

const GRADERS = ["--graders", "g.mjs"];
const TRAIN = ["train", "a.reward", "--env", "household", "--groups", "1", "--group-size", "2"];

test.each([
  ["score", "a.reward", "r.jsonl", "--out", "out.jsonl"],
  ["audit", "a.reward", "r.jsonl"],
  [...TRAIN, "--steps", "1"],
])("%s fails when it ends with nothing but throws", (...args) => {
  const cwd = folderFor("return undefinedName;");
  const { status, stdout, stderr } = rewardc([...args, ...GRADERS], { cwd });
  expect([status, stdout, existsSync(join(cwd, "out.jsonl"))]).toEqual([1, "", false]);
  expect(stderr).toMatch(/all of its 2 calls.*undefinedName.*\n.*at judge \(.*g\.mjs:1:\d+\)/);
});

test("what a grader writes to standard output stays out of the results", () => {
  const cwd = folderFor('console.table([1]); process.stdout.write("asking"); return 1;');
  const args = ["score", "a.reward", "r.jsonl", "--format", "jsonl", ...GRADERS];
  const { stdout, stderr } = rewardc(args, { cwd });
  expect(jsonLines(stdout).map(({ total }) => total)).toEqual([1.1, 1.1]);
  expect(stderr).toContain("asking");
});

const HANGS = [
  ["a promise", 'return new Promise(() => setInterval(() => console.error("asked"), 20));'],
  ["a loop", 'process.getBuiltinModule("fs").writeSync(2, "asked"); for (;;);'],
];

test.each(HANGS)("--grader-timeout ends a call that hangs in %s", (_, hang) => {
  const args = ["score", "a.reward", "r.jsonl", "--grader-timeout", "0.2", ...GRADERS];
  const { status, stderr } = rewardc(args, { cwd: folderFor(hang), timeout: 100_000 });
  expect([status, stderr]).toEqual([1, expect.stringContaining("time limit of 0.2 s")]);
});

test.each(HANGS)("one Ctrl-C stops a run whose grader hangs in %s", async (_, hang) => {
  const cwd = folderFor(hang);
  const child = spawn(process.execPath, [CLI, ...TRAIN, ...GRADERS], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (text) => {
    if (!stderr.includes("asked") && String(text).includes("asked")) child.kill("SIGINT");
    stderr += text;
  });
  const [status] = await once(child, "close");
  expect([status, stderr]).toEqual([1, expect.stringContaining("stopped after 0 steps")]);
});
