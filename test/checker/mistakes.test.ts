/** Mistakes that people made in reward functions: each is found, and its repair is clean. */

import { describe, expect, test } from "vitest";
import { check } from "../../src/api/index.js";
import { expectWitnessShows } from "../support/witnesses.js";
import { score } from "../support/scoring.js";

interface Mistake {
  readonly name: string;
  /** What the mistaken and the mended recipe share. */
  readonly common: string;
  readonly mistaken: string;
  readonly mended: string;
  /** Every rule that the mistaken recipe raises. */
  readonly rules: readonly string[];
}

const MATH = `use math
goal = math.correct
reward correct = math.correct`;

const AGENT = `use agent
goal = agent.success
assume episode.steps <= 30
reward outcome = agent.success`;

const MISTAKES: Mistake[] = [
  {
    name: "a missing minus sign rewards missing the target length",
    common: `${MATH}
      input target: episode number in [256, 4096]
      primitive miss: bad = min(abs(episode.tokens - target) / 4096, 1)`,
    mistaken: "reward length = 0.5 * miss",
    mended: "reward length = -0.5 * miss",
    rules: ["rewards_bad"],
  },
  {
    name: "an unclamped cosine rises again after the length limit",
    common: `${MATH}
      input length: episode number in [0, 8192] bad
      param limit = 4096`,
    mistaken: "reward brevity = 0.25 * cos(pi * length / limit)",
    mended: "reward brevity = 0.25 * cos(pi * min(length / limit, 1))",
    rules: ["rewards_bad"],
  },
  {
    name: "an unclamped cosine falls again after its target",
    common: `${MATH}
      input citations: episode number in [0, 10] good
      param enough = 5`,
    mistaken: "reward sourced = 0.25 * (1 - cos(pi * citations / enough))",
    mended: "reward sourced = 0.25 * (1 - cos(pi * min(citations / enough, 1)))",
    rules: ["penalizes_good"],
  },
  {
    name: "a count without a bound drags the reward down",
    common: `${MATH}
      let trailing = chars(extract(math.completion, r"</answer>(.*)"))`,
    mistaken: "reward tidy = -0.001 * trailing",
    mended: "reward tidy = -min(0.001 * trailing, 0.5)",
    rules: ["unbounded", "failure_can_win"],
  },
  {
    name: "an ungated length penalty teaches failing fast",
    common: AGENT,
    mistaken: "reward length = -0.01 * episode.steps",
    mended: "reward length = -0.01 * episode.steps * agent.success",
    rules: ["quitting_pays"],
  },
  {
    name: "paying the level of progress at each step teaches hovering",
    common: AGENT,
    mistaken: "reward progress = 0.1 * min(running_sum(agent.progress), 1)",
    mended: "reward progress = 0.1 * min(sum(agent.progress per episode), 1)",
    rules: ["stalling_pays", "failure_can_win"],
  },
  {
    name: "a term varies between prompts and never within a group",
    common: `${MATH}
      input difficulty: group number in [0, 1]`,
    mistaken: "reward hard = 0.5 * difficulty",
    mended: "advantage = (1 + 0.5 * difficulty) * grpo(total)",
    rules: ["cancels_in_group"],
  },
];

describe.each(MISTAKES)("$name", ({ common, mistaken, mended, rules }) => {
  test(`raises ${rules.join(" and ")}`, async () => {
    const source = `${common}\n${mistaken}`;
    const { diagnostics } = await check(source);
    expect(diagnostics.map(({ rule }) => rule).sort()).toEqual([...rules].sort());
    for (const diagnostic of diagnostics) await expectWitnessShows(source, diagnostic);
  });

  test("is clean once mended", async () => {
    expect(await check(`${common}\n${mended}`)).toMatchObject({
      structure: "stable",
      diagnostics: [],
    });
  });
});

/** These two rules have no witness, so these tests show their findings by scoring. */
describe("when scored", () => {
  const recipesOf = (rule: string) => {
    const { common, mistaken, mended } = MISTAKES.find(({ rules }) => rules.includes(rule))!;
    return [`${common}\n${mistaken}`, `${common}\n${mended}`];
  };
  const reply = (completion: string, fields = {}) => ({ completion, answer: "4", ...fields });

  test("one rambling reply outweighs the task, until the count is capped", async () => {
    const rambling = reply(`<answer>4</answer>${"!".repeat(6000)}`);
    const [mistaken, mended] = recipesOf("unbounded");
    expect((await score(mistaken, [rambling]))[0].terms.tidy).toBe(-6);
    expect((await score(mended, [rambling]))[0].terms.tidy).toBe(-0.5);
  });

  test("a prompt's difficulty teaches nothing, until it weighs the advantage", async () => {
    const episodes = [0, 1].flatMap((difficulty) =>
      ["4", "5"].map((completion) => reply(completion, { group: difficulty, difficulty })),
    );
    const hardOverEasy = async (source: string) => {
      const [easy, , hard] = await score(source, episodes);
      return Number(hard.advantage) / Number(easy.advantage);
    };
    const [mistaken, mended] = recipesOf("cancels_in_group");
    expect(await hardOverEasy(mistaken)).toBeCloseTo(1);
    expect(await hardOverEasy(mended)).toBeCloseTo(1.5);
  });
});
