import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/experiment/settings.js";
import { train } from "../../src/trainer/index.js";
import { Categorical } from "../../src/trainer/policies/embedded/categorical.js";
import { lossesOf } from "../../src/trainer/policies/embedded/loss.js";
import { Random } from "../support/random.js";
import { OUTCOME, run } from "./support.js";

const EVERYTHING = `use agent use self_eval use uncertainty
reward r = agent.progress + 0.1 * (self_eval.guidance + self_eval.hindsight + uncertainty.of_step)
advantage = whiten(gae(step_total, agent.value))
forecast(3) = 0.5`;

test("the gradient of every loss equals its finite differences", async () => {
  const { policy } = await run(EVERYTHING, { unchecked: true, steps: 4 });
  const { heads, weights } = policy;
  const lessons = policy.batches.at(-1)!.slice(0, 3);
  // The weights have moved on since these were played, so some ratios are clipped.
  const settings = { ...DEFAULT_SETTINGS, kl: 0.3, clipLow: 0.03, clipHigh: 0.05 };
  const loss = () => {
    weights.version++;
    return Object.values(lossesOf(heads, lessons, settings));
  };

  expect(loss().map((part) => Math.abs(part) > 1e-4)).toEqual([true, true, true, true]);
  const gradients = new Map([...weights.collect()].map((row) => [row, [...row.gradient]]));
  const random = new Random(1);
  const named = [...weights.rows].filter(([name]) => /^(value|said|ahead|bias)/.test(name));
  const rows = [
    ...named.map(([, row]) => row),
    ...random.many(40, () => random.pick([...gradients.keys()])),
  ];

  let moving = 0;
  for (const row of rows) {
    row.values.forEach((value, at) => {
      const totalAt = (shift: number) => (
        (row.values[at] = value + shift),
        loss().reduce((a, b) => a + b)
      );
      const slope = (totalAt(1e-6) - totalAt(-1e-6)) / 2e-6;
      row.values[at] = value;
      expect(gradients.get(row)?.[at] ?? 0).toBeCloseTo(slope, 7);
      if (Math.abs(slope) > 1e-5) moving++;
    });
  }
  expect(moving).toBeGreaterThan(200);
});

test.each([
  [1.25, 1, false],
  [1.35, 1, true],
  [1.35, -1, false],
  [0.95, -1, false],
  [0.85, -1, true],
  [0.85, 1, false],
])("at a ratio of %d and an advantage of %d, clipped is %s", (ratio, advantage, isClipped) => {
  const distribution = new Categorical();
  distribution.begin(2);
  const settings = { ...DEFAULT_SETTINGS, clipLow: 0.1, clipHigh: 0.3 };
  distribution.normalize().clippedLoss({ index: 0, probability: 0.5 / ratio }, advantage, settings);
  expect(distribution.logitGradient[0]).toBeCloseTo(isClipped ? 0 : (-ratio * advantage) / 2);
});

test("an action depends on the verdict before it", async () => {
  const { policy } = await run(EVERYTHING, { unchecked: true });
  const { context, options } = policy.batches[0][0].transcript.turns[5].decision.input;
  const { layer } = policy.heads;
  layer.forward(context);
  const [hopeful, gloomy] = [0, 2].map((index) => [
    ...layer.distributionOf(options, policy.heads.cueOf({ index, probability: 1 })).logits,
  ]);
  expect(hopeful).not.toEqual(gloomy);
});

test("grounded verdicts follow progress before any reward", async () => {
  const source = `use agent use self_eval
reward r = 0
let helped = agent.progress > 0
metric after_help = mean(self_eval.guidance > 0 per batch where previous(helped, false))
metric after_none = mean(self_eval.guidance > 0 per batch where not previous(helped, false))
metric of_help = mean(self_eval.hindsight > 0 per batch where helped)
metric of_none = mean(self_eval.hindsight > 0 per batch where not helped)`;
  const { metrics } = (await run(source, { steps: 1, groups: 32 })).history[0];
  expect(metrics.after_help).toBeGreaterThan(5 * metrics.after_none);
  expect(metrics.of_help).toBeGreaterThan(5 * metrics.of_none);
});

test("the KL term holds the policy near equal chances", async () => {
  const source = `${OUTCOME}input logits: token logits metric sure = mean(top1(logits) per episode)`;
  const sureness = async (kl: number) =>
    (await run(source, { kl, steps: 40 })).history.at(-1)!.metrics.sure;
  expect(await sureness(1)).toBeLessThan((await sureness(0)) / 2);
});

test("forecasts alone teach the policy to repeat its successes", async () => {
  const source = (weight: number) =>
    `${OUTCOME}advantage = 0 forecast(3) = ${weight} * agent.success`;
  const success = async (weight: number) =>
    (
      await run(source(weight), { env: "./examples/doors.js", steps: 40, unchecked: true })
    ).history.at(-1)!.success;
  expect(await success(1)).toBeGreaterThan(0.9);
  expect(await success(0)).toBeLessThan(0.7);
});

test("`logprob` is the sampled command's, and not the likeliest one's", async () => {
  const source = `${OUTCOME}input logits: token logits input logprob: token number
    metric gap = mean(top1(logits) - exp(logprob) per episode)
    assume exp(logprob) <= top1(logits) + 1e-6`;
  const gaps = [];
  await train(source, {
    env: "household",
    steps: 10,
    onStep: (step) => gaps.push(step.metrics.gap),
  });
  expect(gaps[0]).toBeCloseTo(0, 6);
  expect(gaps.at(-1)).toBeGreaterThan(1e-3);
});
