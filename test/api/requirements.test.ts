import { expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { refusal } from "../support/scoring.js";

const RECIPE = `
  input ok: episode bool
  input x: episode number in [0, 1]
  goal = ok
  param w = 0.1 in [0, 5]
  require total <= 1.3
  reward r = ok + w * x`;
const episodes = [{ ok: true, x: 0 }];

test("a param that breaks a `require` is refused, even where these rollouts meet it", async () => {
  const recipe = await compile(RECIPE);
  expect([...(await recipe.score(episodes, { params: { w: 0.3 } })).total]).toEqual([1]);
  const { message } = await refusal(recipe.score(episodes, { params: { w: 0.31 } }));
  expect(message).toMatch(/`total <= 1.3` can be false.*does not hold with w = 0.31/s);
});

test("a recipe that allows the rule is scored", async () => {
  const recipe = await compile(`${RECIPE} allow require_failed "It is only an aim."`);
  expect([...(await recipe.score(episodes, { params: { w: 5 } })).total]).toEqual([1]);
});
