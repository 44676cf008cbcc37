import { describe, expect, test } from "vitest";
import { runTests } from "../../src/api/test.js";
import { rewardc } from "../support/command.js";
import { folderWith, refusal } from "../support/scoring.js";

const RECIPE = `
input s: step number
input k: token number
input t: episode text
input o: episode number?
input so: step number?
input l: episode logits
input unread: episode number
param w = 2
fn summed(x) = sum(x per episode)
let lowered = lower(t)
reward r = w * s
metric far = sum(s per episode) > 3
keep = t != ""
forecast(2) = s / 2
assume s < 100
`;

const EPISODES = `
  a = {"t": "A", "o": 5, "l": [0, 0], "steps": [{"s": 1, "tokens": [{"k": 1}, {"k": 2}]}, {"s": 3, "so": 7, "tokens": [{"k": 4}]}]}
  b = {"t": "B", "l": [0], "steps": [{"s": 1, "tokens": []}]}
  c = {"t": "", "l": [0], "steps": []}
`;

const run = (body: string, recipe = RECIPE) =>
  runTests({ path: "a.reward", text: `${recipe}test "t" at 7 {${body}}` });

describe.each([
  "a.total == 8 and b.total == 2 and a.terms.r == 8",
  "a.metrics.far and not b.metrics.far",
  "near(a.advantage, -b.advantage) and a.advantage > 0 and c.advantage == 0",
  "a.keep and not c.keep",
  "sum(a.forecast per episode) == 2",
  'a.lowered == "a" and w == 2 and a.w == 2 and train.step == 7',
  "a.episode.steps == 2 and a.group.size == 3",
  "default(a.o, 0) == 5 and not present(b.o) and count(present(a.so) per episode) == 1",
  "top1(a.l) == 0.5 and top1(b.l) == 1",
  "summed(a.s) == 4 and summed(b.s) == 1 and summed(c.s) == 0",
  "sum(a.s per group) == 4 and sum(1 per episode where a.s > 0) == 2",
  "last(a.step_total per episode) == 6 and first(discounted(a.s, 0.5) per episode) == 2.5",
  "max(mean(a.k per step) per episode) == 4",
  "sum(a.s - mean(b.s per episode) per episode) == 2",
])("expect %s", (condition) => {
  test("passes, and its opposite fails", async () => {
    const [{ failures }] = await run(`${EPISODES} expect ${condition}\nexpect not (${condition})`);
    expect(failures).toEqual([expect.stringContaining("expect not (")]);
  });
});

test("a failed expect shows what it compared", async () => {
  const [{ failures }] = await run(
    `${EPISODES}  expect near(a.total, 2 * b.total) or a.t == b.t or present(b.o)\n`,
  );
  expect(failures.join("\n")).toMatchInlineSnapshot(`
    "error[expect]: the test "t" failed
      ┌─ a.reward:21:10
      │
    21│   expect near(a.total, 2 * b.total) or a.t == b.t or present(b.o)
      │          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ this is false
      │
      = \`a.total\` is 8
      = \`2 * b.total\` is 4
      = \`a.t\` is "A"
      = \`b.t\` is "B"
      = \`b.o\` is missing"
  `);
});

test.each([
  ['a = {"t": 1} expect a.total == 0', 'in the test "t", `a`, steps[0]: `s` is missing'],
  ['a = {"s": 100} expect a.total == 200', "`assume s < 100` does not hold"],
  [
    'a = {"s": 1, "train_step": 1} b = {"s": 1, "train_step": 2} expect true',
    "share a `train_step`",
  ],
])("bad episodes fail the test: %s", async (body, message) => {
  expect((await run(body))[0].failures).toEqual([expect.stringContaining(message)]);
});

test.each([
  ["a = {}", "no `expect`"],
  ["a = {} a = {} expect true", "declared twice"],
  ["a = {} expect a.total", "expected a bool"],
  ["a = {} expect a", "is an episode"],
  ["hopeful = {} expect hopefull.total > 0", "did you mean `hopeful`?"],
  ["a = {} expect a.terms.q > 0", "`terms` has no `q`"],
  ["a = {} expect total > 0", "name the episode"],
  ["a = {} expect a.s > 0", "one for each step"],
  ["a = {} b = {} expect all(a.s > b.s per episode)", "two episodes"],
])("refuses %s", async (body, message) => {
  expect((await refusal(run(body))).message).toContain(message);
});

test("a module has tests too, which need no episode", async () => {
  const module = "input x: episode number assume x > 0 fn double(n) = 2 * n ";
  expect(await run("expect double(2) == 4", module)).toEqual([{ title: "t", failures: [] }]);
});

test("the command goes through folders, and on past a file that fails", () => {
  const cwd = folderWith({
    "a.reward": "let x = nothing",
    "deep/b.reward": 'test "yes" { expect true } test "no" { expect 1 > 2 }',
    "node_modules/c.reward": "not a recipe",
  });
  const { status, stdout } = rewardc(["test"], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /FAIL {2}a.reward[^]*ok {4}deep\/b.reward: yes\nFAIL {2}deep\/b.reward: no[^]*1 passed, 2 failed/,
  );
  expect(rewardc(["test"], { cwd: folderWith() }).stderr).toContain("no .reward file");
});
