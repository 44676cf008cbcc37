import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { jsonl } from "../rollouts/reading.js";
import { CLI, rewardc } from "../support/command.js";
import { expectClose, folderWith, refusal, score } from "../support/scoring.js";
import { auditOf, FORMAT, run, SOLVE } from "./auditing.js";

const SUM = "input a: episode number input b: episode number reward a = a reward b = b";
const PAIRS = [
  { group: "x", a: 1, b: 0, completion: "first" },
  { group: "x", a: 0, b: 0.25, completion: "second" },
  { group: "y", a: 1, b: 0.5, completion: "third" },
  { group: "y", a: 1, b: 0.5, completion: "fourth" },
];

test("a term's share is its part of the differences within groups", async () => {
  const { terms, total, groups, groups_with_signal } = await auditOf(SUM, PAIRS);
  expect([groups, groups_with_signal]).toEqual([2, 1]);
  expectClose(
    [...terms, total].map(({ advantage_share }) => advantage_share),
    [4 / 3, -1 / 3, 1],
  );
  expect(terms[0]).toMatchObject({
    mean: 0.75,
    std: 0.5,
    min: 0,
    max: 1,
    histogram: [1, ...Array(18).fill(0), 3],
  });
});

test("shows the group that is asked for, with the numbers that `score` gives", async () => {
  const [recipe, episodes] = [`${SOLVE} ${FORMAT}`, run()];
  const [{ group, training }, rows] = [
    await auditOf(recipe, episodes, { group: "prompt 12" }),
    await score(recipe, episodes),
  ];
  expect(group).toMatchObject({ size: 8, train_step: 1, prompt: episodes[96]["prompt"] });
  for (const { index, total, terms, advantage, text } of group.episodes) {
    expect(rows[index]).toMatchObject({ group: "prompt 12", total, terms, advantage });
    expect(text).toBe(episodes[index]["completion"]);
  }
  expect(training.goal[0]).toBe(rows.slice(0, 64).filter(({ terms }) => terms.outcome).length / 64);
  expect((await refusal(auditOf(SUM, PAIRS, { group: "z" }))).message).toContain('no group "z"');
});

test("rollouts that lack what the goal reads are audited without it", async () => {
  const { goal, notes } = await auditOf(`use agent goal = agent.success ${SUM}`, PAIRS);
  expect([goal, notes]).toEqual([null, [expect.stringContaining("the goal needs `success`")]]);
});

describe("--against", () => {
  const logged = PAIRS.map((pair, at) => ({
    ...pair,
    old: Math.fround(pair.a + pair.b + 1e-9),
    advantage: [0.70697, -0.70697, 0, 0][at],
  }));
  const against = async (other: string, recipe = SUM) =>
    (await auditOf(recipe, logged, { against: other })).against;
  const saved = (text: string) => join(folderWith({ "other.reward": text }), "other.reward");

  test.each(["old", "a+b", "advantage"])("proves a port by the column %s", async (column) => {
    expect(await against(column)).toMatchObject({ same: true, rankings_changed: 0, examples: [] });
  });

  test("a port is proved whatever the estimator, and under TRL's epsilon", async () => {
    expect((await against("old", `${SUM} advantage = dr_grpo(total)`)).same).toBe(true);
    const close = [0, 0.01].map((a) => ({
      group: 1,
      a,
      b: 0,
      advantage: (a - 0.005) / (0.01 / Math.SQRT2 + 1e-4),
    }));
    const isSame = async (recipe: string) =>
      (await auditOf(recipe, close, { against: "advantage" })).against.same;
    expect([await isSame(SUM), await isSame(`${SUM} advantage = 0.9 * grpo(total)`)]).toEqual([
      true,
      false,
    ]);
  });

  test("counts what differs from a column, and shows where", async () => {
    const found = await against("b");
    expect(found).toMatchObject({
      same: false,
      totals_changed: 3,
      largest_difference: 1,
      rankings_changed: 1,
      advantages_changed: 2,
      signs_flipped: 2,
    });
    expect(found.examples[0][0]).toMatchObject({ text: "first", total: 1, against: { total: 0 } });
  });

  test("tells a shift, a scale and `keep` from a change of ranking", async () => {
    const unchanged = { same: false, rankings_changed: 0, signs_flipped: 0 };
    expect(await against(saved(`${SUM} reward c = 1`))).toMatchObject({
      ...unchanged,
      totals_changed: 4,
      advantages_changed: 0,
    });
    expect(await against(saved(`${SUM} advantage = rloo(total)`))).toMatchObject({
      ...unchanged,
      totals_changed: 0,
      advantages_changed: 2,
    });
    expect(await against(saved(`${SUM} keep = b < 0.5`))).toMatchObject({
      ...unchanged,
      advantages_changed: 0,
      keeps_changed: 2,
    });
  });

  test("sees advantages that differ between steps, though their means agree", async () => {
    const steps = (sign: string) => `input s: step number reward r = s advantage = ${sign}s`;
    const found = await auditOf(steps(""), [{ s: [1, -1] }], { against: saved(steps("-")) });
    expect(found.against).toMatchObject({ same: false, advantages_changed: 1 });
  });

  test("a column that is not there is an error", async () => {
    expect((await refusal(against("odl"))).message).toContain("there is no `odl`");
  });
});

describe("the command", () => {
  const STEER = "\u001b[2J\u009b\u202e";
  const files = () =>
    folderWith({
      "good.reward": `${SOLVE} ${FORMAT}`,
      "bad.reward": `${SOLVE} reward never = 0`,
      "run.jsonl": jsonl(
        run((episode) => ({
          ...episode,
          group: STEER + episode.answer,
          prompt: STEER,
          completion: episode.completion + STEER,
        })),
      ),
      "empty.jsonl": "",
    });

  test.each([
    [0, "good.reward run.jsonl", "no findings"],
    [1, "bad.reward run.jsonl", "finding[constant_term]"],
    [0, "bad.reward run.jsonl --against bad.reward", "Every total, ranking and advantage equals"],
    [1, "good.reward run.jsonl --against bad.reward", "The ranking differs"],
    [1, "good.reward empty.jsonl", "the input has no episodes"],
    [2, "good.reward run.jsonl --out run.jsonl", "would overwrite"],
  ])("exits with %i on %s, and prints no control code", (code, args, words) => {
    const { status, stdout, stderr } = rewardc(["audit", ...args.split(" ")], { cwd: files() });
    expect([status, stdout + stderr]).toEqual([code, expect.stringContaining(words)]);
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test("reads standard input, leaves no copy of it, and writes by the ending of --out", () => {
    const [cwd, TMPDIR] = [files(), folderWith()];
    const options = { cwd, input: readFileSync(join(cwd, "run.jsonl")), env: { TMPDIR } };
    expect(rewardc(["audit", "good.reward", "-", "--out", "a.json"], options).status).toBe(0);
    const { episodes, group } = JSON.parse(readFileSync(join(cwd, "a.json"), "utf8"));
    expect([episodes, group.prompt, readdirSync(TMPDIR)]).toEqual([640, STEER, []]);
  });

  test("a closed pipe ends quietly", async () => {
    const args = [CLI, "audit", "good.reward", "run.jsonl", "--format", "html"];
    const child = spawn(process.execPath, args, { cwd: files() });
    let errors = "";
    child.stderr.on("data", (text) => (errors += text));
    child.stdout.destroy();
    expect([...(await once(child, "close")), errors]).toEqual([0, null, ""]);
  });
});
