import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { loadProgram } from "../../src/api/program.js";
import { describePlan } from "../../src/compiler/plan/describe.js";
import { plan } from "../../src/compiler/plan/plan.js";
import { sourcesOf } from "../../src/compiler/sources.js";

function planOf(text: string, path = "a.reward") {
  const program = loadProgram({ path, text });
  return {
    program,
    planned: plan(
      program,
      sourcesOf(program, () => false),
    ),
  };
}

test.each(["bench/agent.reward", "recipes/gigpo.reward", "recipes/selaur_ppo.reward"])(
  "the plan of %s",
  async (path) => {
    const text = readFileSync(path, "utf8");
    const { program, planned } = planOf(text, path);
    const code = text.replace(/^#.*\n|\ntest [^]*/gm, "");
    await expect(
      `${code}\n${"=".repeat(40)}\n\n${describePlan(program, planned)}`,
    ).toMatchFileSnapshot(`__snapshots__/plans/${basename(path, ".reward")}.txt`);
  },
);

test("element-wise work fuses into its reductions, and no step column is stored", () => {
  const { planned } = planOf(`
    input s: step number
    reward r = sum(exp(s) * 2 + abs(s) per episode) + mean(s * s per episode where s > 0)`);
  const passes = planned.stages.flatMap((stage) => stage.passes);
  expect(passes.filter(({ level }) => level === "step")).toHaveLength(1);
  expect([...planned.slots.keys()].filter(({ level }) => level === "step")).toMatchObject([
    { op: "source" },
  ]);
});

test("inputs that nothing needs are not sources", () => {
  const { planned } = planOf(
    "use agent goal = agent.score require agent.valid reward r = agent.success",
  );
  expect([...planned.sources.keys()].map(({ name }) => name)).toEqual(["success"]);
});
