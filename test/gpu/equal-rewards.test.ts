/**
 * The estimators divide by a spread, so one ulp between equal rewards would be amplified into
 * noise.
 */

import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { score } from "../support/scoring.js";
import { GPU_BACKENDS } from "./backends.js";

const ESTIMATORS = `
  metric by_rloo = rloo(total)
  metric by_whiten = whiten(total)
  metric by_gdpo = gdpo(total, 0.3 * total)
  metric by_steps = max(abs(grpo(each_step(total))) per episode)
  advantage = grpo(total)`;

const GROUP_SIZES = [2, 3, 5, 7, 8, 49, 300];

const random = new Random(3);

function shuffled(values: number[]): number[] {
  const keyed = values.map((value) => ({ value, key: random.fraction() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ value }) => value);
}

describe.each(GPU_BACKENDS)("%s", (backend) => {
  async function expectZeros(reward: string, fields: () => object) {
    const episodes = GROUP_SIZES.flatMap((size) =>
      random.many(size, () => ({ group: size, ...fields() })),
    );
    const rows = await score(reward + ESTIMATORS, episodes, { backend });
    const results = rows.flatMap(({ advantage, metrics }) =>
      Object.entries({ advantage, ...metrics }),
    );
    expect(results.filter(([, value]) => value !== 0).slice(0, 5)).toEqual([]);
  }

  test.each([0.1, 1 / 3, -0.7, 1234.567, 1e-7, 1e30])("rewards of %d have no advantage", (x) =>
    expectZeros("input x: episode number reward r = x", () => ({ x })),
  );

  test.each(["x * y", "x * y + 0.1", "x / y - 1 / 3", "exp(x) * log(y)"])(
    "equal values of %s have no advantage",
    (expression) =>
      expectZeros(
        `input x: episode number input y: episode number reward r = ${expression}`,
        () => ({
          x: 0.1,
          y: 0.7,
        }),
      ),
  );

  test.each([
    "0.1 * verdict",
    "0.1 * sum(verdict per episode)",
    "mean(verdict per episode)",
    "sum(verdict / 3 per episode)",
  ])("the same fifty verdicts in any order have no advantage under %s", async (expression) => {
    for (const choices of [
      [-1, 0, 1],
      [-0.1, 0.1, 0.3, 0.7, 1 / 3],
    ]) {
      const verdicts = random.many(50, () => random.pick(choices));
      await expectZeros(`input verdict: step number reward r = ${expression}`, () => ({
        verdict: shuffled(verdicts),
      }));
    }
  });

  test("equal steps have the same mean in episodes of any length", () =>
    expectZeros("input x: step number reward r = mean(x per episode)", () => ({
      x: Array(random.whole(1, 70)).fill(0.1),
    })));
});
