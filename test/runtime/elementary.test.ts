import { expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { countingTo } from "../../src/runtime/columns/shape.js";
import { BACKENDS, expectClose, score } from "../support/scoring.js";

const sweep = (count: number, at: (share: number) => number) =>
  Array.from({ length: count }, (_, n) => at(n / (count - 1)));
const tiny = sweep(5000, (share) => 10 ** (-320 * share));

test.each([
  [
    "exp",
    [
      ...sweep(50_000, (share) => 1454 * share - 745),
      ...sweep(20_000, (share) => 4 * share - 2),
      ...tiny,
    ],
  ],
  [
    "log",
    [
      ...sweep(50_000, (share) => 10 ** (631 * share - 323)),
      ...sweep(50_000, (share) => 0.5 + share),
      ...sweep(5000, (share) => 1 - 10 ** (-1 - 15 * share)),
    ],
  ],
  ["tanh", [...sweep(50_000, (share) => 50 * share - 25), ...tiny, 1e300]],
])("%s is within 4 last places of Math's", async (name, xs) => {
  const recipe = await compile(`input x: episode number reward r = 0 metric y = ${name}(x)`);
  const batch = recipe.batch({ steps: countingTo(xs.length) });
  batch.columns.x.set(xs);
  const { y } = (await recipe.score(batch)).metrics;
  const isFar = (x: number, at: number) =>
    !(
      Math.abs(y[at] - Math[name](x)) <=
      4 * Math.max(Number.EPSILON * Math.abs(Math[name](x)), Number.MIN_VALUE)
    );
  expect(xs.filter(isFar)).toEqual([]);
});

/** `inf` and `nan` come from an input, so that the kernel computes them and the plan does not. */
const SPECIAL = `
  input zero: episode number
  let one = zero + 1
  let inf = 1 / zero
  let nan = zero / zero
  fn is_nan(x) = x != x
  reward r = 0`;

const TRUTHS = [
  "exp(zero) == 1 and exp(-inf) == 0 and exp(inf) == inf and exp(710 * one) == inf and is_nan(exp(nan))",
  "log(one) == 0 and log(zero) == -inf and log(-zero) == -inf and log(inf) == inf",
  "is_nan(log(-one)) and is_nan(log(-inf)) and is_nan(log(nan)) and is_nan(sqrt(-one))",
  "tanh(inf) == 1 and tanh(-inf) == -1 and tanh(zero) == 0 and is_nan(tanh(nan))",
  "one ** nan == 1 and (-one) ** inf == 1 and nan ** zero == 1 and (2 * one) ** 10 == 1024",
  "is_nan((-8 * one) ** (1 / 3)) and zero ** -1 == inf",
  "is_nan(min(nan, 1)) and is_nan(min(1, nan)) and is_nan(max(one, nan)) and is_nan(max(nan, one))",
  "not (nan < 1 or nan <= 1 or nan > 1 or nan >= 1 or nan == nan)",
  ...["sum", "mean", "std", "median", "min", "max"].flatMap((reducer) => [
    `is_nan(${reducer}(if step.index == 1 then nan else 1 per episode))`,
    `not is_nan(${reducer}(if step.index == 1 then nan else 1 per episode where step.index != 1))`,
  ]),
  "mean(each_step(inf) per episode) == inf and max(each_step(-inf) per episode) == -inf",
  "mean(each_step(1e308 * one) per episode) == 1e308 and std(each_step(1e308 * one) per episode) == 0",
  "mean(each_step(0.1 * one) per episode) == 0.1 and mean(each_step(0.1 * one) per batch) == 0.1",
  "sum(1 per episode where step.index < nan) == 0 and sum(1 per episode where not step.index >= nan) == 3",
  "last(discounted(each_step(one), inf) per episode) == 1",
];

test.each(BACKENDS)("special values on %s", async (backend) => {
  const metrics = TRUTHS.map((truth, at) => `metric m${at} = ${truth}`).join("\n");
  const [row] = await score(`${SPECIAL}\n${metrics}`, [{ zero: 0, steps: [{}, {}, {}] }], {
    backend,
  });
  expect(TRUTHS.filter((_, at) => row.metrics[`m${at}`] !== true)).toEqual([]);
});

test("an episode of 100,000 tokens has the reference's numbers", async () => {
  const source = "reward r = sin(token.index) advantage = whiten(discounted(token_total, 0.999))";
  const episodes = [{ steps: [{ tokens: 60_001 }, { tokens: 39_999 }] }];
  const [expected, actual] = await Promise.all(
    BACKENDS.map((backend) => score(source, episodes, { backend })),
  );
  expectClose(actual, expected, { absolute: 1e-9, relative: 1e-9 });
});

test.each(BACKENDS)(
  "on %s, the mean of a run of equal steps is exactly their value",
  async (backend) => {
    const source = `
    input share: step number in [0, 1]
    input any: step number
    reward r = 0
    metric share = mean(share per episode where step.index >= 1)
    metric any = mean(any per episode where step.index >= 1)`;
    const values = sweep(200, (share) => share / 3);
    const episodes = values.map((value, at) => {
      const run = (first: number, rest: number) => [first, ...Array(1 + at * 7).fill(rest)];
      return { share: run(1, value), any: run(0, value * 1e308) };
    });
    const rows = await score(source, episodes, { backend });
    expect(rows.map(({ metrics }) => metrics)).toEqual(
      values.map((share) => ({ share, any: share * 1e308 })),
    );
  },
);
