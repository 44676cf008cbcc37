/** The rules that need no proof, each on its own. */

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { loadSpecification } from "../../src/api/program.js";
import { textOf } from "../../src/base/source.js";
import type { Rule } from "../../src/checker/rule.js";
import { cancelsInGroup } from "../../src/checker/rules/cancels-in-group.js";
import { noGoal } from "../../src/checker/rules/no-goal.js";
import { paidEveryStep } from "../../src/checker/rules/paid-every-step.js";
import { unused } from "../../src/checker/rules/unused.js";
import type { Specification } from "../../src/compiler/lower/specification.js";

const folder = mkdtempSync(join(tmpdir(), "rewardc-"));
afterAll(() => rmSync(folder, { recursive: true }));

const MODULES = {
  horizon: "assume episode.steps <= 10",
  nested: 'use "./horizon.reward" as horizon',
  graded: "input passed: episode bool from sandbox(1)",
  base: "use agent\nreward outcome = agent.success\nreward shape = agent.progress",
};
for (const [name, text] of Object.entries(MODULES)) {
  writeFileSync(join(folder, `${name}.reward`), text);
}

/** The text that each report points at. */
function marked(
  rule: Rule<Specification>,
  text: string,
  path = join(folder, "a.reward"),
): string[] {
  return rule.find(loadSpecification({ path, text })).map(({ span }) => textOf(span));
}

const OUTCOME = "use agent\nreward outcome = agent.success\n";

describe.each([noGoal, unused, paidEveryStep, cancelsInGroup])("$name", (rule) => {
  test("tells its two examples apart", () => {
    expect(marked(rule, rule.bad)).toHaveLength(1);
    expect(marked(rule, rule.good)).toEqual([]);
  });

  test("finds nothing in the shipped files", () => {
    const paths = ["recipes", "primitives"].flatMap((shipped) =>
      readdirSync(shipped).map((file) => join(shipped, file)),
    );
    const raising = paths.filter((path) => marked(rule, readFileSync(path, "utf8"), path).length);
    expect(raising).toEqual([]);
  });
});

describe("no_goal", () => {
  test("points at the first term", () => {
    expect(marked(noGoal, `${OUTCOME}reward more = agent.score`)).toEqual(["reward outcome"]);
  });

  test("spares a module", () => {
    expect(marked(noGoal, "input x: episode number")).toEqual([]);
  });
});

describe("unused", () => {
  test.each([
    ["use math", ["use math"]],
    ["input x: episode number", ["input x"]],
    ["param p = 1\nlet a = 2\nfn f(x) = x", ["param p", "let a", "fn f"]],
    ["primitive half = agent.score / 2", ["primitive half"]],
    ['let a = 1\ntest "a" {\n  expect a == 1\n}', ["let a"]],
    ["param p = 1\nmetric m = p", []],
    ["param p = 1\nrequire total <= p", []],
    ["input score: episode number in [0, 0.5]", ["input score"]],
    ["input score: episode number in [0, 0.5]\nreward more = agent.score", []],
    ["input score: episode number in [0, 0.5]\ngoal = agent.score", []],
    ["input progress: step number in [0, 0.5]\nreward more = agent.early", []],
    ["use uncertainty\ninput logits: token logits\nmetric m = uncertainty.of_episode", []],
    ['use "./horizon.reward" as horizon', []],
    ['use "./nested.reward" as nested', []],
    ['use "./graded.reward" as graded', ['use "./graded.reward" as graded']],
    ['use "./graded.reward" as graded\ninput passed: episode bool\nmetric m = passed', []],
  ])("%j", (lines, expected) => {
    expect(marked(unused, OUTCOME + lines)).toEqual(expected);
  });

  test("a module's names are its exports", () => {
    expect(marked(unused, "use math\ninput x: episode number\nlet a = 1")).toEqual(["use math"]);
  });
});

describe("paid_every_step", () => {
  const PRELUDE = `${OUTCOME}use "./base.reward" as base
input odds: token number
let mixed = agent.progress - agent.score
primitive both = agent.progress + agent.score
reward constant = 1
reward r = `;

  test.each([
    "agent.success + agent.progress",
    "agent.progress - 0.5 * agent.success",
    "-(agent.progress + (1 - agent.score))",
    "agent.valid + mixed",
    "both",
    "terms.outcome + agent.progress",
    "odds + agent.success",
  ])("%s is", (value) => {
    expect(marked(paidEveryStep, PRELUDE + value)).toEqual(["reward r"]);
  });

  test.each([
    "agent.success + agent.score",
    "each_step(agent.success) + agent.progress",
    "each_step(agent.success + agent.score)",
    "each_token(agent.success) + odds",
    "agent.success * agent.progress",
    "agent.progress - 0.01",
    "agent.progress + terms.constant",
    "agent.progress + ramp(0, 10) - mean(agent.score per group)",
    "base.step_total + agent.progress",
    "odds + agent.progress",
  ])("%s is not", (value) => {
    expect(marked(paidEveryStep, PRELUDE + value)).toEqual([]);
  });

  test("a sum that doubles sixty times is walked once", () => {
    const lets = Array.from({ length: 60 }, (_, at) => `let a${at + 1} = a${at} + a${at}\n`);
    const text = `${OUTCOME}let a0 = agent.progress\n${lets.join("")}reward r = a60`;
    expect(marked(paidEveryStep, text)).toEqual([]);
  });
});

describe("cancels_in_group", () => {
  test.each([
    ["1", true],
    ["ramp(0, 10)", true],
    ["mean(agent.score per group)", true],
    ["each_step(-0.01)", false],
    ["dr_grpo(agent.score)", false],
    ["ramp(0, 10) * agent.score", false],
  ])("the term %s: %s", (value, cancels) => {
    const expected = cancels ? ["reward r"] : [];
    expect(marked(cancelsInGroup, `${OUTCOME}reward r = ${value}`)).toEqual(expected);
  });

  test.each([
    ["grpo(total)", true],
    ["grpo(total, eps = 1e-4)", true],
    ["grpo(total, among = agent.score > 0)", true],
    ["0.5 * dr_grpo(total)", true],
    ["dr_grpo(2 * total / 3)", true],
    ["rloo(total)", true],
    ["grpo(each_step(total))", true],
    ["whiten(grpo(total)) + agent.progress", true],
    ["total", false],
    ["whiten(total)", false],
    ["grpo(total ** 2)", false],
    ["grpo(total * agent.score)", false],
    ["grpo(total) + terms.r", false],
    ["grpo(total, among = total > 1)", false],
    ["grpo(total) + discounted(step_total, 0.9)", false],
    ["dr_grpo(total) / (std(total per batch) + 1)", false],
    ["grpo(terms.outcome)", false],
  ])("under %s: %s", (advantage, cancels) => {
    const text = `${OUTCOME}reward r = mean(agent.score per group)\nadvantage = ${advantage}`;
    expect(marked(cancelsInGroup, text)).toEqual(cancels ? ["reward r"] : []);
  });

  test("a recipe's own `grpo` is taken for what it computes", () => {
    const text = `${OUTCOME}fn grpo(x) = x\nreward r = 1\nadvantage = grpo(total)`;
    expect(marked(cancelsInGroup, text)).toEqual([]);
  });
});
