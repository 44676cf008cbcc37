/** Batches that are empty, or larger than one workgroup or one dispatch can take. */

import { describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { offsetsOf } from "../../src/runtime/columns/shape.js";
import { Random } from "../support/random.js";
import { expectReferenceColumns, expectReferenceRows, GPU_BACKENDS } from "./backends.js";

const REDUCERS = ["sum", "mean", "std", "median", "min", "max", "first", "last"];

const OVER_TOKENS = `
  input x: token number
  reward r = 0.001 * x
  ${REDUCERS.map((name) => `metric its_${name} = ${name}(x per episode)`).join("\n")}
  metric high = count(x > 0.5 per step)
  metric late = mean(x per episode where step.index >= 1)
  metric so_far = running_sum(x)
  metric to_come = discounted(x, 0.999)
  metric undiscounted = discounted(x, 1)
  metric change = x - previous(x, 0)
  advantage = whiten(discounted(token_total, 0.99))`;

const OVER_GROUPS = `
  input x: step number
  reward r = sum(x per episode)
  metric so_far = running_sum(x)
  metric best = max(total per group)
  metric whitened = whiten(total)
  keep = std(total per group) > 0`;

describe.each(GPU_BACKENDS)("%s", (backend) => {
  const empty = [{ steps: [] }, { steps: [{ tokens: [] }, { tokens: [] }] }];
  const full = { steps: [{ tokens: [] }, { tokens: [{ x: 0.25 }, { x: 1 }] }] };

  test.each([
    ["an empty episode", [empty[0]]],
    ["episodes without a token", empty],
    ["empty episodes among others", [...empty, full, ...empty, full, ...empty]],
  ])("%s: the reference's numbers", (_, episodes) =>
    expectReferenceRows(backend, OVER_TOKENS, episodes),
  );

  test("no episodes have no rows", async () => {
    const recipe = await compile(OVER_GROUPS, { backend });
    const batch = recipe.batch({ groups: [0] });
    expect((await recipe.score(batch)).rows()).toEqual([]);
    expect((await recipe.score([])).rows()).toEqual([]);
    batch.dispose();
  });

  test("logits without a token", () =>
    expectReferenceColumns(backend, "input l: token logits reward r = entropy(l)", {
      layout: { tokens: [0, 0, 0], vocabulary: 5 },
      fill: () => {},
    }));

  test.each([
    ["random values", (random: Random) => random.fraction()],
    ["tenths, whose roundings all lean one way", () => 0.1],
  ])("an episode of 100,000 tokens with %s", (_, draw) =>
    expectReferenceColumns(backend, OVER_TOKENS, {
      layout: { steps: [0, 1, 3, 4], tokens: offsetsOf([3, 60_001, 39_999, 700]) },
      fill({ columns }) {
        const random = new Random(1);
        columns.x.set(columns.x.map(() => draw(random)));
        // Something to whiten.
        columns.x[0] = 1;
      },
    }),
  );

  test.each([
    ["70,000 groups", new Random(2).many(70_000, (group) => 1 + (group % 3))],
    ["a group of 70,000 episodes", [2, 70_000, 3]],
  ])("%s: the reference's numbers", (_, sizes) => {
    const random = new Random(3);
    const groups = offsetsOf(sizes);
    const steps = offsetsOf(random.many(groups.at(-1)!, () => random.whole(0, 3)));
    const values = random.many(steps.at(-1)!, () => random.whole(-8, 8) / 4);
    return expectReferenceColumns(backend, OVER_GROUPS, {
      layout: { groups, steps },
      fill: ({ columns }) => columns.x.set(values),
    });
  });
});
