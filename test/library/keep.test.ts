/** What `keep` does to the estimators, and the warning about baselines that ignore it. */

import { describe, expect, test } from "vitest";
import { check } from "../../src/api/index.js";
import { BACKENDS, expectClose, score } from "../support/scoring.js";

const BASE = `
  input a: episode number in [0, 1]
  input b: episode number in [0, 100]
  input crashed: episode bool
  input state: step text
  goal = a
  reward a = a
  reward b = 0.001 * b
`;

const episodes = [
  ["x", 1, 3, false],
  ["x", 0, 50, false],
  ["x", 1, 100, true],
  ["x", 0.5, 7, false],
  ["y", 0, 0, true],
  ["y", 0.25, 9, false],
  ["z", 1, 1, true],
].map(([group, a, b, crashed], index) => ({
  ...{ group, a, b, crashed },
  steps: ["hall", "shed"].slice(index % 2).map((state) => ({ state, tokens: 1 + (index % 3) })),
}));

describe.each(BACKENDS)("%s", (backend) => {
  const rowsOf = (lines: string, given: object[] = episodes) =>
    score(BASE + lines, given, { backend });
  const advantages = (rows) => rows.map(({ advantage }) => advantage);

  test.each([
    "advantage = grpo(total)",
    "advantage = dr_grpo(total)",
    "advantage = rloo(total)",
    "advantage = whiten(total)",
    "advantage = gdpo(terms.a, terms.b)",
    "advantage = reinforce_pp(token_total, 0.5)",
    "advantage = reinforce_pp_baseline(total)",
    "advantage = anchored(discounted(step_total, 0.5), state)",
    "let inner = grpo(total) let outer = 2 * inner advantage = outer",
    "fn mine(x) = 2 * rloo(x) advantage = mine(total)",
  ])("%s is as if the dropped episodes were not there", async (line) => {
    const rows = await rowsOf(`keep = not crashed ${line}`);
    const kept = episodes.filter(({ crashed }) => !crashed);
    const alone = await rowsOf(line, kept);
    expectClose(advantages(rows.filter(({ keep }) => keep)), advantages(alone));
    const dropped = advantages(rows.filter(({ keep }) => !keep)).flat(2);
    expect(new Set(dropped)).toEqual(new Set([0]));
  });

  test("`among = true` reads every episode", async () => {
    const told = await rowsOf("keep = not crashed advantage = rloo(total, among = true)");
    expectClose(advantages(told), advantages(await rowsOf("advantage = rloo(total)")));
  });

  test("estimators in terms and in `keep` read every episode, through a shared `let` too", async () => {
    const lines = "let z = dr_grpo(a) reward z = z metric z = z";
    const rows = await rowsOf(`${lines} keep = z <= 0 advantage = z`);
    const plain = await rowsOf(lines);
    expectClose(
      rows.map(({ total, keep }) => [total, keep]),
      plain.map(({ total, metrics }) => [total, (metrics.z as number) <= 0]),
    );
    expectClose(advantages(rows).slice(0, 4), [0, -0.25, 0, 0.25]);
  });
});

test.each([
  [true, "keep = not crashed advantage = total - mean(total per group)"],
  [true, "keep = not crashed let base = median(total per group) advantage = total - base"],
  [true, "keep = not crashed fn mine(x) = rank(x per group) advantage = mine(total)"],
  [true, "keep = std(a per group) > 0 advantage = total - mean(total per batch)"],
  [true, "keep = not crashed and b < 90 advantage = total - mean(total per group where b < 90)"],
  [false, "keep = not crashed advantage = total - mean(total per group where not crashed)"],
  [false, "keep = not crashed advantage = total - mean(total per group where in_baseline)"],
  [false, "keep = not crashed advantage = total - max(total * (not crashed) per group)"],
  [false, "keep = not crashed advantage = grpo(total, among = true)"],
  [false, "keep = std(a per group) > 0 advantage = total - mean(total per group)"],
  [false, "keep = not crashed advantage = grpo(total) + mean(step_total per episode)"],
  [false, "advantage = total - mean(total per group)"],
])("dropped_in_baseline is %s for %s", async (isRaised, lines) => {
  const { structure, diagnostics } = await check(BASE + lines);
  expect(structure).not.toBeNull();
  expect(diagnostics.some(({ rule }) => rule === "dropped_in_baseline")).toBe(isRaised);
});
