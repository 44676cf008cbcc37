/** The space of whole recipes: what it derives from a base and an environment, and what it prints. */

import { expect, test } from "vitest";
import { check, format } from "../../src/api/index.js";
import { Random } from "../../src/base/random.js";
import { DEFAULT_BASES } from "../../src/search/space/base.js";
import { draftsOf, sampleMany } from "../../src/search/space/space.js";
import { run } from "../trainer/support.js";
import { HOUSEHOLD, recipeSpaceOf } from "./support.js";

const space = recipeSpaceOf();

/** The candidate with these tokens, and the first option of every other slot. */
function choosing(among, ...wanted: string[]) {
  let draft = among.empty;
  while (!draft.canEnd) {
    const allowed = among.vocabulary.filter((token) => draft.with(token));
    draft = draft.with(allowed.find((token) => wanted.includes(token)) ?? allowed[0]);
  }
  expect(draft.tokens).toEqual(expect.arrayContaining(wanted));
  return among.print(draft.tokens);
}

const offered = ({ vocabulary }, slot: string) =>
  vocabulary.flatMap((token) => token.split(`${slot}: `).slice(1)).filter((at) => at !== "none");
const termsOf = ({ vocabulary }) => [
  ...new Set(vocabulary.flatMap((token) => /^reward (\w+):/.exec(token)?.[1] ?? [])),
];
const linesIn = ({ source }) => source.split("\n").filter(Boolean);
const findingsIn = async ({ source }) => (await check(source)).diagnostics.map(({ rule }) => rule);

const STEP_CREDIT = ["advantage: grpo(discounted(step_total, GAMMA))", "GAMMA: 0.8"];

test("it holds the progress recipe, with the bound that the environment declares", async () => {
  const tokens = [...STEP_CREDIT, "reward progress: + agent.progress", "progress weight: 1"];
  const printed = await choosing(space, ...tokens);
  expect(linesIn(printed)).toEqual([
    "use agent",
    "goal = agent.success",
    "assume sum(agent.progress per episode) <= 1",
    "reward outcome = agent.success",
    "reward progress = agent.progress",
    "advantage = grpo(discounted(step_total, 0.8))",
  ]);
  expect(printed.formula).toBe(
    "agent.success + agent.progress; advantage = grpo(discounted(step_total, 0.8))",
  );
});

test("where no total is declared, a signal of each step is capped", async () => {
  const undeclared = recipeSpaceOf("use agent goal = agent.success", {
    ...HOUSEHOLD,
    maxTotals: {},
  });
  const term = "reward progress: + capped(agent.progress, 1)";
  const printed = await choosing(undeclared, ...STEP_CREDIT, term, "progress weight: 1");
  expect(offered(undeclared, "reward progress")).toHaveLength(1);
  expect(printed.source).not.toContain("assume");
  expect(await findingsIn(printed)).toEqual([]);
});

test("a signal that the survey saw at many steps is paid thinly, and an unseen one in both ways", () => {
  const base = "input heat: step number in [0, 2] good  input won: episode bool  goal = won";
  const [dense, unseen] = [{ heat: { numbers: { total: 30 } } }, {}].map((seen) =>
    offered(recipeSpaceOf(base, { ...HOUSEHOLD, seen }), "reward heat"),
  );
  expect([dense, unseen]).toEqual([["+ heat"], ["+ capped(heat, 2)", "+ heat"]]);
});

test("the goal is worth all other terms together, and a bound is stated once", async () => {
  const printed = await choosing(
    space,
    ...["reward score: + agent.score", "score weight: 1", "score schedule: cosine_decay(0, 100)"],
    ...["reward repeated: - agent.repeated", "repeated weight: 0.3"],
    ...["reward valid: + agent.valid", "valid weight: 0.1"],
  );
  expect(linesIn(printed).slice(2)).toEqual([
    "assume episode.steps <= 50",
    "reward outcome = 1.4 * agent.success",
    "reward score = cosine_decay(0, 100) * agent.score",
    "reward valid = 0.002 * agent.valid",
    "reward repeated = -0.006 * agent.repeated",
  ]);
});

test("its samples are formatted and clean, and their mutations stay in it", async () => {
  const random = new Random(0);
  for (const tokens of sampleMany(space, 25, random)) {
    const printed = await space.print(tokens);
    expect(await format(printed.source)).toBe(printed.source);
    expect((await findingsIn(printed)).filter((rule) => rule !== "undecided")).toEqual([]);
    expect(draftsOf(space, space.mutate(tokens, random))).toBeDefined();
  }
});

test.each([
  "advantage",
  "keep",
  "forecast",
  "reward haste",
  "reward caution",
  "reward curiosity",
  "reward calibration",
])("it offers `%s`, and each option trains", async (slot) => {
  expect(offered(space, slot)).not.toEqual([]);
  for (const option of offered(space, slot)) {
    const { source } = await choosing(space, `${slot}: ${option}`, "reward score: + agent.score");
    const { lessons } = await run(source, { steps: 1 });
    expect(lessons.some(({ advantages }) => advantages[0] !== 0)).toBe(true);
  }
});

test("it leaves out what the environment or the policy does not supply", () => {
  const bare = { maxSteps: 8, maxTotals: {}, inputs: ["success", "action"], abilities: [] };
  const narrow = recipeSpaceOf(DEFAULT_BASES.recipe, bare);
  expect(termsOf(narrow)).toEqual(["repeated", "haste"]);
  expect(offered(narrow, "advantage").join()).not.toMatch(/anchored|gae/);
  expect(offered(narrow, "forecast")).toEqual([]);
  const judging = { ...HOUSEHOLD, abilities: ["hindsight"] };
  expect(
    termsOf(recipeSpaceOf("use agent use self_eval goal = agent.success", judging)),
  ).not.toContain("calibration");
});

test("a signal with two names has one term", () => {
  const base = "use agent goal = agent.success primitive lost: bad = agent.invalid_share";
  const bare = { ...HOUSEHOLD, inputs: ["success", "valid"] };
  expect(termsOf(recipeSpaceOf(base, bare))).toEqual(["lost", "valid", "haste"]);
});

test("a gate that bears warnings admits more terms", () => {
  const base = "use agent use uncertainty goal = agent.success reward r = agent.score";
  expect(termsOf(recipeSpaceOf(base))).not.toContain("spread");
  expect(termsOf(recipeSpaceOf(base, HOUSEHOLD, "stable"))).toContain("spread");
});

test("a base's own lines and bounds stay, and its signals are scaled to its goal", async () => {
  const mine = recipeSpaceOf(
    `input points: episode number in [0, 100]  input gain: step number in [0, 5] good
     input cost: episode number in [0, inf] bad  input outcome: episode bool
     param turns = 8
     goal = points
     assume episode.steps <= turns and sum(gain per episode) <= 20
     reward mine = points
     advantage = rloo(total)
     keep = episode.steps < 7`,
    null,
  );
  expect(termsOf(mine)).toEqual(["cost", "outcome_2", "gain"]);
  expect([offered(mine, "advantage"), offered(mine, "keep")]).toEqual([[], []]);
  expect(offered(mine, "reward outcome_2")).toEqual(["+ outcome", "- outcome"]);
  const printed = await choosing(mine, "reward gain: + gain", "reward cost: - tanh(cost)");
  expect(linesIn(printed).slice(-6)).toEqual([
    "assume episode.steps <= turns and sum(gain per episode) <= 20",
    "reward outcome = points",
    "reward cost = -10 * tanh(cost)",
    "reward gain = 0.5 * gain",
    "advantage = rloo(total)",
    "keep = episode.steps < 7",
  ]);
  expect(await findingsIn(printed)).toEqual([]);
});
