/** A number from texts is a signal of its own, but it still depends on what its texts read. */

import { expect, test } from "vitest";
import { check } from "../../src/api/index.js";
import { expectWitnessShows } from "../support/witnesses.js";

const HEADER = `input g: episode bool
input x: episode number in [0, 1] good
input said: episode text
input golds: episode list
input move: step text
goal = g
`;

async function rulesRaisedBy(reward: string): Promise<string[]> {
  const source = `${HEADER}reward r = ${reward}`;
  const { diagnostics } = await check(source);
  for (const diagnostic of diagnostics) await expectWitnessShows(source, diagnostic);
  return diagnostics.map(({ rule }) => rule);
}

test.each([
  ["penalizes_good", "g - 0.5 * min(sum(x for item in golds), 1)"],
  ["stalling_pays", 'g + 0.5 * (last(move per episode) == "done")'],
])("%s is found in %s", async (rule, reward) => {
  expect(await rulesRaisedBy(reward)).toContain(rule);
});

test.each([
  ["goal_penalized", "0.5 * g + min(chars(if g then said else lower(said)), 1)"],
  ["penalizes_good", "g + 0.25 * min(chars(if x > 0.5 then said else lower(said)), 1, x)"],
])("%s is not claimed of %s, by episodes whose texts differ", async (rule, reward) => {
  expect(await rulesRaisedBy(reward)).not.toContain(rule);
});

test("a text of the episode that an extra step needs is the same in the shorter episode", async () => {
  const tax = 'last(0.5 * (item == said) for item in find_all(move, "(?i)A*"))';
  const reward = `2 * g - 0.1 * discounted(${tax}, 0.9)\nassume episode.steps >= 1 and episode.steps <= 4`;
  expect(await rulesRaisedBy(reward)).toContain("quitting_pays");
});
