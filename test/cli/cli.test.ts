import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, jsonLines, rewardc } from "../support/command.js";
import { folderWith, isRow } from "../support/scoring.js";

const FILES = {
  "a.reward":
    "input s: step number param w = 1 reward r = w * s + train.step metric up = s > 1 keep = episode.steps > 1",
  "a.jsonl":
    '{"group": "=1+1,\\"\\u001b[2J", "s": [1, 2]}\n{"group": "=1+1,\\"\\u001b[2J", "s": [5]}\n',
};
const SCORE = ["score", "a.reward", "a.jsonl", "--step", "0"];

test("writes JSON Lines, with flags applied and standard input read", () => {
  const args = [
    "score",
    "a.reward",
    "a.jsonl",
    "-",
    "--format",
    "jsonl",
    "--step",
    "10",
    "--set",
    "w=2",
    "--backend",
    "reference",
  ];
  const { status, stdout, stderr } = rewardc(args, { cwd: folderWith(FILES), input: '{"s": 3}' });
  const rows = jsonLines(stdout);
  expect([status, stderr]).toEqual([0, ""]);
  expect(rows.map(({ index, total }) => [index, total])).toEqual([
    [0, 26],
    [1, 20],
    [2, 16],
  ]);
  expect(rows.every((row) => isRow(row))).toBe(true);
});

test("in CSV a formula stays text", () => {
  const cwd = folderWith(FILES);
  expect(rewardc([...SCORE, "--out", "out.csv"], { cwd }).stdout).toBe("");
  expect(readFileSync(join(cwd, "out.csv"), "utf8").split("\n").slice(0, 2)).toEqual([
    "index,group,total,terms.r,metrics.up,advantage,keep,step_total",
    `0,"'=1+1,""\u001b[2J",3,3,"[false,true]",0,true,"[1,2]"`,
  ]);
});

test("in the table a control code stays text", () => {
  expect(rewardc(SCORE, { cwd: folderWith(FILES) }).stdout).toMatchInlineSnapshot(`
    "index  group            total  r    up*  advantage  keep
    ─────  ───────────────  ─────  ─  ─────  ─────────  ────
        0  =1+1,"\\u001b[2J      3  3    0.5          0   yes
        1  =1+1,"\\u001b[2J      5  5    1.0          0    no
    ─────  ───────────────  ─────  ─  ─────  ─────────  ────
     mean                       4  4  0.667          0   0.5

    * the mean over the episode's steps or tokens
    "
  `);
});

test("the table of a long input says what it leaves out", () => {
  const { stdout } = rewardc(["score", "a.reward", "-", "--step", "0"], {
    cwd: folderWith(FILES),
    input: '{"s": 1}\n'.repeat(1500),
  });
  expect(stdout).toContain("The first 40 of 1,500 episodes");
});

test.each([
  [
    "graders.mjs",
    "export async function judge(t) { if (!t) throw new Error('empty'); return t.length; }",
  ],
  [
    "graders.cjs",
    "module.exports = { judge: (t) => { if (!t) throw new Error('empty'); return t.length; } };",
  ],
])("takes graders from %s, and logs the share missing", (file, code) => {
  const recipe =
    "input t: episode text input j: episode number? from judge(t) reward r = default(j, -1)";
  const cwd = folderWith({ "g.reward": recipe, [file]: code });
  const input = '{"group": 1, "t": "abc"}\n{"group": 1, "t": ""}';
  const { stdout, stderr } = rewardc(
    ["score", "g.reward", "-", "--graders", file, "--format", "jsonl"],
    { cwd, input },
  );
  expect(jsonLines(stdout).map(({ total }) => total)).toEqual([3, -1]);
  expect(stderr).toMatch(/first with: empty\n.*50% of `j` is missing/);
});

test.each([
  [1, ["score", "gone.reward", "a.jsonl"], "cannot read gone.reward: no such file"],
  [1, ["score", "a.reward", "gone.jsonl"], "cannot read gone.jsonl: no such file"],
  [1, ["score", ".", "a.jsonl"], "cannot read .: it is a folder"],
  [1, ["score", "a.jsonl", "a.reward"], "expected a declaration"],
  [1, ["score", "a.reward", "a.jsonl"], "--step"],
  [1, [...SCORE, "--set", "v=1"], "no param `v`"],
  [1, [...SCORE, "--graders", "gone.js"], "cannot load gone.js"],
  [1, [...SCORE, "--out", "no/folder.csv"], "cannot write no/folder.csv"],
  [2, [], "Usage"],
  [2, ["scor"], "Did you mean score?"],
  [2, ["score", "a.reward"], "missing required argument"],
  [2, [...SCORE, "--step", "1.5"], "whole number"],
  [2, [...SCORE, "--set", "w"], "scale=0.2"],
  [2, [...SCORE, "--map", "s"], "answer=info.gold"],
  [2, [...SCORE, "--map", "s=a", "--map", "s=b"], "mapped already"],
  [2, [...SCORE, "--format", "xml"], "table, jsonl, csv"],
  [2, [...SCORE, "--out", "./a.jsonl"], "would overwrite"],
  [2, ["compile", "a.reward", "--out", "a.wasm"], "--target"],
])("exits with %i on %j", (code, args, message) => {
  const { status, stdout, stderr } = rewardc(args, { cwd: folderWith(FILES) });
  expect([status, stdout]).toEqual([code, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a failed run leaves an earlier output as it was", () => {
  const cwd = folderWith({ ...FILES, "out.jsonl": "earlier", "bad.jsonl": "{" });
  expect(rewardc([...SCORE, "bad.jsonl", "--out", "out.jsonl"], { cwd }).status).toBe(1);
  expect(readFileSync(join(cwd, "out.jsonl"), "utf8")).toBe("earlier");
  expect(readdirSync(cwd)).toHaveLength(4);
});

test("a closed pipe ends quietly", async () => {
  const cwd = folderWith({
    ...FILES,
    "a.jsonl": `{"group": 1, "s": [${Array(400).fill(1)}]}\n{"s": 1}\n`.repeat(1500),
  });
  const child = spawn(process.execPath, [CLI, ...SCORE, "--format", "jsonl"], { cwd });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  child.stdout.once("data", () => child.stdout.destroy());
  expect([...(await once(child, "close")), errors]).toEqual([0, null, ""]);
});

test("compile writes a valid module", () => {
  const cwd = folderWith(FILES);
  expect(
    rewardc(["compile", "a.reward", "--target", "wasm", "--out", "a.wasm"], { cwd }).status,
  ).toBe(0);
  expect(WebAssembly.validate(readFileSync(join(cwd, "a.wasm")))).toBe(true);
});

test.each([
  ["holds a timer", "setInterval(() => {}, 1000); export const g = () => 1;", 0, "0% of `j`"],
  ["never answers", "export const g = () => new Promise(() => {});", 1, "never settled"],
])("ends when the graders' module %s", (_, code, status, message) => {
  const cwd = folderWith({
    "g.reward": "input j: episode number from g() reward r = j",
    "g.mjs": code,
  });
  const result = rewardc(["score", "g.reward", "-", "--graders", "g.mjs"], {
    cwd,
    input: "{}",
    timeout: 60_000,
  });
  expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(message)]);
});

test("all of a long output reaches a pipe", () => {
  const args = ["score", "a.reward", "-", "--step", "0", "--format", "jsonl"];
  const { stdout } = rewardc(args, { cwd: folderWith(FILES), input: '{"s": 1}\n'.repeat(20_000) });
  expect(jsonLines(stdout)).toHaveLength(20_000);
});
