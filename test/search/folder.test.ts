/** Search folders: kills, locks and stored formats. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { CLI, rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";
import { EVALUATE, flagsOf, isAlive, linesOf, resultsIn, trainerWith } from "./support.js";

/** It waits for good at the call that the variable names. */
const TRAINER = trainerWith("if (earlier.length >= Number(process.env.WAIT_AT)) for (;;);");
const CALL = ["search", ...EVALUATE, "--out", "out"];
const FLAGS = flagsOf({
  strategy: "derl-pop",
  rounds: 2,
  candidates: 3,
  finalists: 1,
  "fresh-seeds": 1,
  seed: 5,
});

function finish(cwd: string, ...flags: string[]) {
  const { status, stderr } = rewardc([...CALL, ...flags], { cwd });
  expect(status, stderr).toBe(0);
  return resultsIn(join(cwd, "out"));
}

async function stuckAt(cwd: string, call: number) {
  const env = { ...process.env, WAIT_AT: String(call) };
  const child = spawn(process.execPath, [CLI, ...CALL, ...FLAGS, "--resume", "--workers", "1"], {
    cwd,
    env,
  });
  await vi.waitUntil(() => linesOf(cwd, "calls.jsonl").length > call, { timeout: 60_000 });
  return child;
}

let whole: { results: ReturnType<typeof resultsIn>; calls: number; journal: string };
function unbroken() {
  if (whole) return whole;
  const cwd = folderWith({ "trainer.mjs": TRAINER });
  const results = finish(cwd, ...FLAGS);
  const journal = readFileSync(join(cwd, "out/journal.jsonl"), "utf8");
  return (whole = { results, journal, calls: linesOf(cwd, "calls.jsonl").length });
}

test("a search that is killed again and again repeats no finished trial, and ends alike", async () => {
  const cwd = folderWith({ "trainer.mjs": TRAINER });
  const blows = [
    [0, "SIGKILL"],
    [4, "SIGINT"],
    [unbroken().calls, "SIGKILL"],
  ] as const;
  for (const [call, signal] of blows) {
    const child = await stuckAt(cwd, call);
    const rival = rewardc([...CALL, "--resume"], { cwd });
    expect([rival.status, rival.stderr]).toEqual([
      1,
      expect.stringContaining(`in use by process ${child.pid}`),
    ]);

    child.kill(signal);
    await once(child, "exit");
    await vi.waitUntil(() => !isAlive(linesOf(cwd, "calls.jsonl").at(-1).pid), { timeout: 20_000 });
  }
  expect(finish(cwd, "--resume")).toEqual(unbroken().results);
  expect(linesOf(cwd, "calls.jsonl")).toHaveLength(unbroken().calls + blows.length);
  expect(readdirSync(join(cwd, "out")).filter((name) => /lock|partial/.test(name))).toEqual([]);
});

test("a kill in the middle of a write loses only that line", () => {
  const cwd = folderWith({ "trainer.mjs": TRAINER });
  finish(cwd, ...FLAGS, "--rounds", "1");
  const { journal, results } = unbroken();
  writeFileSync(
    join(cwd, "out/journal.jsonl"),
    journal.slice(0, journal.indexOf('{"round":2') + 99),
  );
  writeFileSync(join(cwd, "out/candidates.jsonl.123.partial"), "{");
  expect(finish(cwd, "--resume", "--rounds", "2")).toEqual(results);
});

test("a search in which nothing worked surveys its environment again", () => {
  const world = (part: string) => `import doors from "./doors.mjs";
    export default { ...doors, ${part} };`;
  const cwd = folderWith({
    "doors.mjs": readFileSync("examples/doors.js", "utf8"),
    "world.mjs": world(
      "maxSteps: 7, splits: { ...doors.splits, validation: [null] }, reset: (task) => doors.reset(task.trim())",
    ),
  });
  const options = { env: "./world.mjs", strategy: "random", measure: "validation", retries: 0 };
  const budget = { rounds: 1, candidates: 6, steps: 1, finalists: 1, "fresh-seeds": 1 };
  const searched = () =>
    rewardc(["search", "--out", "out", "--resume", ...flagsOf({ ...options, ...budget })], { cwd });
  const horizons = () =>
    linesOf(cwd, "out/candidates.jsonl").flatMap(
      ({ source }) => source.match(/steps <= \d+/) ?? [],
    );

  expect(searched().stderr).toContain("every trial so far has failed");
  expect(horizons()).toContain("steps <= 7");
  writeFileSync(join(cwd, "world.mjs"), world("maxSteps: 9"));
  expect(searched().status).toBe(0);
  expect(new Set(horizons())).toEqual(new Set(["steps <= 9"]));
});

describe.each(readdirSync("test/search/fixtures"))("a folder of %s", (format) => {
  function stored() {
    const cwd = folderWith();
    cpSync(join("test/search/fixtures", format), join(cwd, "out"), { recursive: true });
    const resume = (...flags: string[]) =>
      rewardc(
        ["search", "--env", resolve("examples/doors.js"), "--out", "out", "--resume", ...flags],
        { cwd },
      );
    return { out: join(cwd, "out"), resume };
  }

  test("opens whole, with nothing to train again", () => {
    const { out, resume } = stored();
    const read = () => [
      ...["journal.jsonl", "candidates.jsonl"].map((name) => linesOf(out, name)),
      { ...JSON.parse(readFileSync(join(out, "summary.json"), "utf8")), format: "any" },
      readFileSync(join(out, "best.reward"), "utf8"),
    ];
    const before = read();
    for (const name of ["best.reward", "candidates.jsonl", "summary.json"]) rmSync(join(out, name));
    expect(resume().status).toBe(0);
    expect(read()).toMatchObject(before);
    expect(read()[0]).toEqual(before[0]);
  });

  test("goes further from its checkpoints", () => {
    const { out, resume } = stored();
    const before = linesOf(out, "candidates.jsonl");
    expect(resume("--rounds", "3").status).toBe(0);
    const after = linesOf(out, "candidates.jsonl");
    expect(resume().status).toBe(0);
    expect(linesOf(out, "candidates.jsonl")).toEqual(after);
    expect(after.slice(0, before.length)).toMatchObject(before);
    expect(after.filter(({ round }) => round === 3).map(({ status }) => status)).toContain(
      "scored",
    );
  });

  test.each([
    [["--seed", "77"], /`seed` is 77 now/],
    [["--learning-rate", "1"], /`learningRate` is 1 now/],
    [["--rounds", "1"], /has had 2 rounds/],
    [["--from", join(process.cwd(), "recipes/outcome.reward")], /recipe has changed/],
  ])("does not go on with %j", (flags, message) => {
    expect(stored().resume(...flags).stderr).toMatch(message);
  });

  test("is refused where it is damaged, or from a later release", () => {
    const { out, resume } = stored();
    appendFileSync(join(out, "journal.jsonl"), '{"trial": "a", "result": 7}\n');
    expect(resume().stderr).toMatch(/journal.jsonl: it is damaged/);
    writeFileSync(join(out, "search.json"), '{"format": 99}');
    expect(resume().stderr).toMatch(/format 99, which needs a later rewardc/);
  });
});
