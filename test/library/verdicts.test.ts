/** A verdict's own advantage, in the tools around scoring. The conformance cases check its numbers. */

import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/api/index.js";
import { runTests } from "../../src/api/test.js";
import { rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";
import { run } from "../trainer/support.js";

const BASE = "use agent use self_eval goal = agent.success reward outcome = agent.success\n";
const OWN = `${BASE}advantage(hindsight) = 2 * self_eval.hindsight\n`;

test.each([
  ["advantage(hindsight) = grpo(self_eval.hindsight)", []],
  ["advantage(hindsight) = 1 / self_eval.hindsight", ["not_finite"]],
  ["param w = 1 advantage(assessment) = w * self_eval.guidance", []],
  [
    `input crashed: episode bool keep = not crashed
     advantage(hindsight) = self_eval.hindsight - mean(self_eval.hindsight per group)`,
    ["dropped_in_baseline"],
  ],
  [
    "reward base = 1 advantage(hindsight) = self_eval.hindsight * grpo(total)",
    ["cancels_in_group"],
  ],
  ["reward base = 1 advantage(hindsight) = self_eval.hindsight * total", []],
])("the checker finds in `%s`: %j", async (lines, rules) => {
  const { diagnostics } = await check(BASE + lines);
  expect(diagnostics.map(({ rule }) => rule)).toEqual(rules);
});

test("a `test` block reads it", async () => {
  const text = `${OWN}test "t" {
    run = {"hindsight": [1, 0.5]}
    expect sum(run.verdict_advantages.hindsight per episode) == 3
    expect sum(run.verdict_advantages.hindsight per episode) == 4
  }`;
  const [{ failures }] = await runTests({ path: "a.reward", text });
  expect(failures).toEqual([expect.stringContaining("== 4")]);
});

test("`score` gives it a column, and `explain` shows its line", () => {
  const cwd = folderWith({ "a.reward": OWN, "a.jsonl": '{"success": true, "hindsight": [1, -1]}' });
  expect(rewardc(["score", "a.reward", "a.jsonl", "--format", "csv"], { cwd }).stdout).toMatch(
    /,advantage,verdict_advantages\.hindsight,keep\n.*,"\[2,-2\]",/,
  );
  expect(rewardc(["explain", join(cwd, "a.reward")]).stdout).toContain(
    "advantage(hindsight) = 2 * self_eval.hindsight",
  );
});

test("a lesson has it for each turn, and only where the recipe declares it", async () => {
  const source = `${BASE}metric m = self_eval.guidance + self_eval.hindsight\n`;
  const lessonOf = async (lines: string) => (await run(source + lines, { steps: 1 })).lessons[0];
  const { transcript, verdictAdvantages } = await lessonOf(
    "advantage(assessment) = 3 advantage(hindsight) = step.index",
  );
  expect(verdictAdvantages).toEqual({
    assessment: transcript.turns.map(() => 3),
    hindsight: transcript.turns.map((_, turn) => turn),
  });
  expect((await lessonOf("")).verdictAdvantages).toBeUndefined();
});
