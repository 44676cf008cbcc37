/** Which episodes of real logs share a group, and at which training step they are scored. */

import { describe, expect, test } from "vitest";
import { jsonLines, rewardc } from "../support/command.js";
import { folderWith, refusal } from "../support/scoring.js";
import { csv, jsonl, scoreFiles, type Files } from "./reading.js";

const SIZES = "reward size = group.size";
const STEPS = "reward at = train.step";
const UUID = "0b5f6a52-1c1e-4b7d-9a57-3f1f6f0c2d11";

const inFolder = (files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`in/${name}`, text]));
const totals = async (source: string, files: Files, map = {}) =>
  (await scoreFiles(source, inFolder(files), { paths: ["in"], map })).totals;
const twice = (record: object) => [record, record];
const each = (names: string[], records: object[]) =>
  Object.fromEntries(names.map((name) => [name, jsonl(records)]));

describe("verl's dump", () => {
  const row = (fields: object) => ({ input: "p", output: "", gts: "7", score: 0, ...fields });

  test("groups by the uuid of a row key, though two tasks share a prompt", async () => {
    const uids = [`${UUID}_0_0`, `${UUID}_1_0`, `${UUID.replace("0", "1")}_0_0`];
    const dump = jsonl(uids.map((uid) => row({ step: 1, uid })));
    const { rows } = await scoreFiles(SIZES, { "1.jsonl": dump });
    expect(rows.map(({ total }) => total)).toEqual([2, 2, 1]);
    expect(rows[0].group).toBe(UUID);
  });

  test("has an episode for the last sample of each rollout, and none for padding", async () => {
    const dump = [
      row({ uid: `${UUID}_0_0`, output: "a" }),
      row({ uid: `${UUID}_0_1`, output: "bb" }),
      row({ uid: `${UUID}_1_0`, output: "" }),
      row({ uid: `pad${"a".repeat(32)}_0_0` }),
    ];
    const recipe = (value: string) => `input completion: episode text reward r = ${value}`;
    const files = { "1.jsonl": jsonl(dump) };
    expect(await totals(recipe("chars(completion) + 10 * group.size"), files)).toEqual([22, 20]);
    const { message } = await refusal(totals(recipe("1 / chars(completion)"), files));
    expect(message).toContain("1.jsonl:3");
  });

  test.each([
    ["training is logged one step late", "5.jsonl", [{ step: 5 }], [4]],
    ["a validation has `reward`", "5.jsonl", [{ step: 5, reward: 0 }], [5]],
    ["or a folder of its name", "val/5.jsonl", [{ step: 5 }], [5]],
    ["step 0 is a validation", "0.jsonl", [{ step: 0, reward: 0 }, { step: 1 }], [0, 0]],
    ["a log of one's own may count from 0", "a.jsonl", [{ step: 0 }, { step: 1 }], [0, 1]],
    ["`train_step` is as it stands", "a.jsonl", [{ step: 5, train_step: 9 }], [9]],
  ])("%s", async (_, name, fields, steps) => {
    expect(await totals(STEPS, { [name]: jsonl(fields.map(row)) })).toEqual(steps);
  });

  test("a validation shares no group with the training that has the same weights", async () => {
    const files = {
      "1.jsonl": jsonl(twice(row({ step: 1, reward: 0 }))),
      "2.jsonl": jsonl(twice(row({ step: 2 }))),
    };
    expect(await totals("reward r = 10 * train.step + group.size", files)).toEqual([
      12, 12, 12, 12,
    ]);
  });

  test("a mapping takes the step as it is logged", async () => {
    const files = { "a.jsonl": jsonl([row({ step: 5 })]) };
    expect(await totals(STEPS, files, { train_step: "step" })).toEqual([5]);
  });
});

test("TRL logs its training one step late, and its first evaluation at step 0", async () => {
  const log = [0, 1, 7].map((step) => ({ step, prompt: "p", completion: "c", advantage: 0 }));
  const recipe = "reward r = 10 * train.step + group.size";
  expect(await totals(recipe, { "a.csv": csv(log) })).toEqual([1, 1, 61]);
});

describe("a field", () => {
  const log = (field: string, values: unknown[], group = "task_id") =>
    values.map((value) => ({ [group]: 7, [field]: value }));

  test.each(["step", "global_step", "Global Step", "iteration", "epoch", "run", "run_id"])(
    "`%s` keeps its groups apart",
    async (field) => {
      for (const group of ["task_id", "group", "prompt"]) {
        const records = log(field, [1, 2, 1, 2], group);
        expect(await totals(SIZES, { "a.jsonl": jsonl(records) })).toEqual([2, 2, 2, 2]);
        expect(await totals(SIZES, { "a.csv": csv(records) })).toEqual([2, 2, 2, 2]);
      }
    },
  );

  test.each([[{ global_step: "3" }], [{ iteration: 3 }], [{ metadata: { step: 3 } }]])(
    "%j is the training step",
    async (fields) => {
      const files = { "a.jsonl": jsonl(twice({ task_id: 7, ...fields })) };
      expect(await totals(STEPS, files)).toEqual([3, 3]);
    },
  );

  test("holds whole numbers as a spreadsheet spells them, and nothing else", async () => {
    const table = 'task_id,global_step\n7,1\n7,"1 200"\n7.0,1200.0\n';
    expect(await totals("reward r = train.step + group.size", { "a.csv": table })).toEqual([
      2, 1202, 1202,
    ]);
    const { message } = await refusal(totals(SIZES, { "a.csv": `${table}7,last\n` }));
    expect(message).toContain('a.csv:5: `global_step` is "last"');
  });

  test("`step` may count anew in each `epoch`", async () => {
    const records = [0, 0, 1, 1].map((epoch) => ({ task_id: 7, epoch, step: 1 }));
    expect(await totals(SIZES, { "a.jsonl": jsonl(records) })).toEqual([2, 2, 2, 2]);
  });

  test.each(["epoch", "iteration", "run_id"])("`%s` may number the rollouts", async (field) => {
    expect(await totals(SIZES, { "a.jsonl": jsonl(log(field, [1, 2, 3])) })).toEqual([3, 3, 3]);
  });

  test.each([
    [[1, 2, 1, 2], 2],
    [[1, 2, 3, 4], 4],
  ])("in a pipe, the epochs %j make groups of %i too", (epochs, size) => {
    const { stdout } = rewardc(["score", "a.reward", "-", "--format", "jsonl"], {
      cwd: folderWith({ "a.reward": SIZES }),
      input: jsonl(log("epoch", epochs)),
    });
    expect(jsonLines(stdout).map(({ total }) => total)).toEqual(epochs.map(() => size));
  });

  test("that is a text, an input, or turned off, is no step", async () => {
    const of = (field: string, values: unknown[]) => ({ "a.jsonl": jsonl(log(field, values)) });
    expect(await totals(SIZES, of("step", ["Add", "Halve"]))).toEqual([2, 2]);
    expect(await totals(SIZES, of("step", [1, 2]), { train_step: "" })).toEqual([2, 2]);
    const reads = `input iteration: episode number ${SIZES}`;
    expect(await totals(reads, of("iteration", [1, 1, 2]))).toEqual([3, 3, 3]);
  });
});

describe("paths", () => {
  const PAIR = twice({ task_id: 7 });

  test.each([
    ["step_1.jsonl", "step_2.jsonl"],
    ["1.jsonl", "2.jsonl"],
    ["rollouts_100.jsonl", "rollouts_200.jsonl"],
    ["global_step_1/rank0.jsonl", "global_step_2/rank0.jsonl"],
    ["rolloutStep1.jsonl", "rolloutStep2.jsonl"],
    ["gen_100.jsonl", "gen_200.jsonl"],
    ["2026-01-05_rank0.jsonl", "2026-01-06_rank0.jsonl"],
    ["epoch1.jsonl", "epoch2.jsonl"],
    ["run_a.jsonl", "run_b.jsonl"],
    ["seed0.jsonl", "seed1.jsonl"],
    ["baseline.jsonl", "ours.jsonl"],
    ["ppo_step_1.jsonl", "grpo_step_1.jsonl"],
    ["log_2026-01-05.jsonl", "log_2026-01-06.jsonl"],
    ["a/step_1.jsonl", "b/step_1.jsonl"],
  ])("%s and %s share no group", async (...names) => {
    expect(await totals(SIZES, each(names, PAIR))).toEqual([2, 2, 2, 2]);
    const map = { train_step: "", train_run: "" };
    expect(await totals(SIZES, each(names, PAIR), map)).toEqual([4, 4, 4, 4]);
  });

  test.each([
    ["rank_0.jsonl", "rank_1.jsonl"],
    ["step_3_rank0.jsonl", "step_3_rank1.jsonl"],
    ["worker-0/3.jsonl", "worker-1/3.jsonl"],
    ["train-00000-of-00002.jsonl", "train-00001-of-00002.jsonl"],
    ["run_part1.jsonl", "run_part2.jsonl"],
    ["step_3/0.jsonl", "step_3/1.jsonl"],
    ["host-alpha.jsonl", "host-beta.jsonl"],
    ["2026-01-05_10-00-01_rank0.jsonl", "2026-01-05_10-00-03_rank1.jsonl"],
    ["out_0.jsonl", "out_1.jsonl"],
    ["log-3fa9c1.jsonl", "log-77b0de.jsonl"],
    ["a.jsonl", "b.jsonl"],
    ["successes.jsonl", "failures.jsonl"],
  ])("%s and %s are one batch", async (...names) => {
    expect(await totals(SIZES, each(names, PAIR))).toEqual([4, 4, 4, 4]);
  });

  test("a folder for each rollout is no run, though the folders above it are", async () => {
    const names = ["a/x/result.json", "a/y/result.json", "b/x/result.json", "b/y/result.json"];
    expect(await totals(SIZES, each(names, [{ task_id: 7 }]))).toEqual([2, 2, 2, 2]);
  });

  test("folders that hold one rollout of each task make groups, and the note says so", async () => {
    const files = inFolder(each(["a/1.jsonl", "b/1.jsonl"], [{ task_id: 7 }, { task_id: 8 }]));
    expect(await scoreFiles(SIZES, files, { paths: ["in"] })).toMatchObject({
      totals: [2, 2, 2, 2],
      notes: ["guessed that a group takes one rollout from each folder"],
    });
  });

  test.each([
    ["run_0/a.jsonl", "run_1/a.jsonl"],
    ["task7_run0.json", "task7_run1.json"],
  ])("%s and %s, with one rollout each, are repeated trials", async (...names) => {
    expect(await totals(SIZES, each(names, [{ task_id: 7 }]))).toEqual([2, 2]);
  });

  test("a `group` reaches across files, but not across steps or runs", async () => {
    const sizeOf = async (...names: string[]) =>
      (await totals(SIZES, each(names, twice({ group: 7 }))))[0];
    expect(await sizeOf("1.jsonl", "2.jsonl")).toBe(4);
    expect(await sizeOf("step1.jsonl", "step2.jsonl")).toBe(2);
    expect(await sizeOf("a/1.jsonl", "b/1.jsonl")).toBe(2);
  });

  test("give the training step", async () => {
    const names = ["checkpoint-20/a.jsonl", "iter_0003.jsonl"];
    expect(await totals(STEPS, each(names, [{}]))).toEqual([20, 3]);
  });
});
