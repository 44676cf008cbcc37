/** An output is what its name says, and it never replaces an input or a file of the user's own. */

import { closeSync, linkSync, openSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { jsonLines, rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";

const ROLLOUTS =
  '{"group": 1, "x": 1, "info": {"reward": 1}}\n{"group": 1, "x": 0, "info": {"reward": 0}}\n';
const FILES = {
  "a.reward": 'use "./shared.txt" as shared\nreward r = shared.paid\n',
  "shared.txt": "input x: episode number in [0, 1]\nprimitive paid = x\n",
  "runs/1.jsonl": ROLLOUTS,
  "runs/config.json": "{}",
  "reward.py": "def accuracy(completions): ...\n",
  "own.wgsl": "fn main() {}\n",
  "own.wasm": "\0asm\x01\0\0\0",
};
const SCORE = ["score", "a.reward", "runs"];
const compiling = (target: string, out: string) => [
  ...["compile", "a.reward", "--unchecked"],
  ...["--target", target, "--out", out],
];

function expectRefused(cwd: string, args: string[], message: string, options = {}) {
  const { status, stderr } = rewardc(args, { cwd, ...options });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  for (const [name, text] of Object.entries(FILES)) {
    expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
  }
}

describe("is refused, and changes nothing", () => {
  function linkedFolder() {
    const cwd = folderWith(FILES);
    symlinkSync("runs/1.jsonl", join(cwd, "soft.jsonl"));
    linkSync(join(cwd, "runs/1.jsonl"), join(cwd, "hard.jsonl"));
    return cwd;
  }

  test.each([
    [[...SCORE, "--out", "soft.jsonl"], "would overwrite the input runs/1.jsonl"],
    [[...SCORE, "--out", "hard.jsonl"], "would overwrite the input runs/1.jsonl"],
    [[...SCORE, "--out", "shared.txt"], "would overwrite the input shared.txt"],
    [["audit", "a.reward", "runs", "--out", "runs/config.json"], "would overwrite the input"],
    [compiling("python", "reward.py"), "reward.py, which rewardc did not write"],
    [compiling("wgsl", "own.wgsl"), "did not write"],
    [compiling("wasm", "own.wasm"), "did not write"],
    [compiling("wasm", "new.py"), "ends in .py, but the output is wasm"],
    [[...SCORE, "--out", "x.parquet"], "`score` writes no such file"],
    [[...SCORE, "--format", "csv", "--out", "x.jsonl.gz"], "the output is csv"],
    [["audit", "a.reward", "runs", "--out", "x.csv"], "`audit` writes no such file"],
  ])("%j", (args, message) => expectRefused(linkedFolder(), args, message));

  test("an input that is redirected or piped in, or appended to", () => {
    const cwd = folderWith(FILES);
    const args = ["score", "a.reward", "-", "--out", "runs/1.jsonl"];
    const [reading, appending] = ["r", "a"].map((flags) =>
      openSync(join(cwd, "runs/1.jsonl"), flags),
    );
    expectRefused(cwd, args, "would overwrite", { stdio: [reading, "pipe", "pipe"] });
    expectRefused(cwd, args, "may be the input that is piped in", { input: ROLLOUTS });
    expectRefused(cwd, SCORE, "written into the input", { stdio: ["ignore", appending, "pipe"] });
    [reading, appending].forEach((file) => closeSync(file));
  });
});

test("compile replaces what it wrote for any target", () => {
  const cwd = folderWith({ ...FILES, built: "" });
  for (const target of ["python", "wasm", "wgsl", "wasm"]) {
    expect(rewardc(compiling(target, "built"), { cwd })).toMatchObject({ status: 0, stderr: "" });
  }
});

test("outputs are what their names say, and are not read back from an input folder", () => {
  const cwd = folderWith(FILES);
  const written = (name: string, args = SCORE) => {
    expect(rewardc([...args, "--out", `runs/${name}`], { cwd }).status).toBe(0);
    return readFileSync(join(cwd, "runs", name));
  };
  const rows = jsonLines(gunzipSync(written("results.jsonl.gz")).toString());
  expect(rows.map(({ total }) => total)).toEqual([1, 0]);
  expect(written("scores.tsv").toString()).toMatch(/^index\tgroup\ttotal\t.*\n0\t1\t1\t/);
  const audit = ["audit", "a.reward", "runs", "--against", "info.reward"];
  expect(JSON.parse(written("2.json", audit).toString())).toMatchObject({
    episodes: 2,
    against: { same: true },
  });
  written("3.json");
  expect(JSON.parse(written("3.json").toString())).toEqual(rows);
});

test("--against names what it lacks, be that a recipe or a column", () => {
  const args = ["audit", "a.reward", "runs", "--against", "old.reward"];
  expect(rewardc(args, { cwd: folderWith(FILES) }).stderr).toContain(
    "cannot read old.reward: there is no such file, and the rollouts have no column `old.reward`",
  );
});
