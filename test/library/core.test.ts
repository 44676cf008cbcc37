import { describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { BACKENDS, expectClose, refusal, score } from "../support/scoring.js";
import { gdpo, mean, peers, returns, sum, whitenAll } from "./expected.js";

const INPUTS = `
  input a: episode number
  input b: episode number
  input right: episode bool
  input completion: episode text
  input height: step number
`;

describe.each(BACKENDS)("%s", (backend) => {
  const values = async (expression: string, episodes: object[]) => {
    const source = `${INPUTS} reward none = 0 metric value = ${expression}`;
    return (await score(source, episodes, { backend })).map((row) => row.metrics.value);
  };
  const ofLengths = (lengths: number[], right = true) =>
    lengths.map((tokens) => ({ group: "g", tokens, right }));

  describe("gdpo", () => {
    const episodes = [
      { group: "mixed", a: 1, b: 0 },
      { group: "equal", a: 0.1, b: 0.7 },
      { group: "mixed", a: 0, b: 30 },
      { group: "mixed", a: 1, b: 80 },
      { group: "equal", a: 0.1, b: 0.7 },
      { group: "one term", a: 0, b: 1 },
      { group: "one term", a: 0, b: 2 },
      { group: "alone", a: 1, b: 5 },
    ];
    const a = episodes.map((episode) => episode.a);
    const b = episodes.map((episode) => episode.b);

    test.each([
      ["gdpo(a, b)", 1],
      ["gdpo(a, b, weight = 0.25)", 0.25],
      ["gdpo(a, 1000 * b)", 1],
    ])("%s", async (call, weight) => {
      expectClose(await values(call, episodes), gdpo(episodes, a, b, weight));
    });

    test("is exactly 0 in a batch of equal episodes", async () => {
      expect(await values("gdpo(a, b)", Array(3).fill(episodes[1]))).toEqual([0, 0, 0]);
    });
  });

  describe("REINFORCE++", () => {
    const episodes = [
      { group: "x", a: 1, steps: [{ tokens: 2 }, { tokens: 1 }] },
      { group: "x", a: -1, steps: [{ tokens: 1 }] },
      { group: "x", a: 4, steps: [] },
      { group: "y", a: 0.5, steps: [{ tokens: 0 }, { tokens: 4 }] },
      { group: "y", a: 0.5, steps: [{ tokens: 2 }] },
      { group: "z", a: 3, steps: [{ tokens: 1 }] },
    ];
    const advantages = async (call: string, given: object[] = episodes) =>
      (await score(`${INPUTS} reward a = a advantage = ${call}`, given, { backend })).map((row) =>
        (row.advantage as number[][]).flat(),
      );
    const lengths = episodes.map(({ steps }) => sum(steps.map(({ tokens }) => tokens)));

    test.each([
      ["reinforce_pp(token_total)", 1],
      ["reinforce_pp(token_total, 0.5)", 0.5],
      ["reinforce_pp(token_total, 0)", 0],
    ])("%s", async (call, gamma) => {
      const expected = episodes.map(({ a }, i) =>
        Array.from({ length: lengths[i] }, (_, t) => a * gamma ** (lengths[i] - 1 - t)),
      );
      expectClose(await advantages(call), whitenAll(expected));
    });

    test("the baseline counts episodes, and the whitening tokens", async () => {
      const totals = episodes.map(({ a }) => a);
      const expected = totals.map((total, i) =>
        Array(lengths[i]).fill(total - mean(peers(episodes, totals, i))),
      );
      expectClose(await advantages("reinforce_pp_baseline(total)"), whitenAll(expected));
    });

    test.each(["reinforce_pp(token_total)", "reinforce_pp_baseline(total)"])(
      "%s takes an equal batch and one without tokens",
      async (call) => {
        const equal = Array(3).fill({ group: "g", a: 0.1, tokens: 2 });
        expect((await advantages(call, equal)).flat()).toEqual([0, 0, 0, 0, 0, 0]);
        expect(await advantages(call, [{ a: 1, steps: [] }])).toEqual([[]]);
      },
    );
  });

  describe("potential_shaping", () => {
    test("pays each change, and rates the end 0", async () => {
      const episodes = [{ height: [1, 3, 2] }, { height: [5] }, { steps: [] }];
      expectClose(await values("potential_shaping(height)", episodes), [[2, -1, -2], [-5], []]);
      expectClose(await values("potential_shaping(height, 0.5)", episodes), [
        [0.5, -2, -2],
        [-5],
        [],
      ]);
    });

    test.each([1, 0.9, 0])("telescopes from every step at gamma %d", async (gamma) => {
      const heights = [1, 2, 7, 40].map((length) =>
        Array.from({ length }, (_, t) => 3 * Math.sin(length + t * t)),
      );
      const episodes = heights.map((height) => ({ height }));
      const paid = (await values(`potential_shaping(height, ${gamma})`, episodes)) as number[][];
      expectClose(
        paid.map((rewards) => returns(rewards, gamma)),
        heights.map((height) => height.map((value) => -value)),
      );
    });
  });

  test("overlong_penalty falls over the buffer and stops at -1", async () => {
    const episodes = ofLengths([0, 80, 81, 90, 100, 101, 5000]);
    expectClose(
      await values("overlong_penalty(100, 20)", episodes),
      [0, 0, -0.05, -0.5, -1, -1, -1],
    );
    expectClose(await values("overlong_penalty(100, 0)", episodes), [0, 0, 0, 0, 0, -1, -1]);
  });

  test("cosine_length stays level after the limit", async () => {
    const lengths = [0, 20, 30, 60, 90, 120];
    const right = ofLengths(lengths);
    const wrong = ofLengths(lengths, false);
    const call = "cosine_length(right, 60)";
    expectClose(await values(call, right), [1, 0.875, 0.75, 0.5, 0.5, 0.5]);
    expectClose(await values(call, wrong), [-1, -0.875, -0.75, -0.5, -0.5, -0.5]);

    const steep = "cosine_length(right, 60, -10, 0, 1, 2)";
    expectClose(await values(steep, right), [2, 1.75, 1.5, 1, 1, 1]);
    expectClose(await values(steep, wrong), [-10, -7.5, -5, 0, 0, 0]);
  });

  test("relative_length compares within the group, and never pays a wrong reply", async () => {
    const episodes = [
      ...ofLengths([10, 20, 50]),
      ...ofLengths([10, 40, 50], false),
      ...ofLengths([7, 7]).map((episode) => ({ ...episode, group: "equal" })),
      ...ofLengths([0, 1]).map((episode) => ({ ...episode, group: "close" })),
      { group: "alone", right: true, steps: [] },
    ];
    const expected = [0.5, 0.25, -0.5, 0, -0.25, -0.5, 0, 0, 0.5, -0.5, 0];
    expectClose(await values("relative_length(right)", episodes), expected);
  });

  test.each([
    ["overlong_penalty(4, 2, length = chars(completion))", [0, -1]],
    ["cosine_length(right, 4, length = chars(completion))", [0.75, 0.5]],
    ["relative_length(right, length = chars(completion))", [0.5, -0.5]],
  ])("%s needs no token counts", async (call, expected) => {
    const episodes = ["ab", "abcd"].map((completion) => ({ group: "g", right: true, completion }));
    expectClose(await values(call, episodes), expected);
  });
});

test.each([
  "gdpo(a, b, -1)",
  "reinforce_pp(height, 1.5)",
  "reinforce_pp(height, -0.5)",
  "potential_shaping(height, 1.5)",
  "potential_shaping(height, -0.5)",
  "capped(height, -1)",
  "overlong_penalty(20, 100)",
  "overlong_penalty(100, -1)",
  "cosine_length(right, 0)",
  "cosine_length(right, 100, wrong_short = 0)",
  "cosine_length(right, 100, wrong_long = 0.6)",
  "cosine_length(right, 100, right_short = 0.4)",
])("refuses %s", async (call) => {
  const { diagnostics } = await refusal(compile(`${INPUTS} reward value = ${call}`));
  expect(diagnostics).toHaveLength(1);
  expect(diagnostics[0].message).toContain(call.split("(")[0]);
});
