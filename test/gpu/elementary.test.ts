/** GPUs promise little of their own functions, and least near 1 and 0, where probabilities live. */

import { describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { ARITHMETIC } from "../../src/builtins/numbers.js";
import { countingTo } from "../../src/runtime/columns/shape.js";
import { GPU_BACKENDS, scoreColumns } from "./backends.js";

/** Ten times tighter than conformance asks, and with no allowance near 0 unless one is named. */
const RELATIVE = 1e-5;

const sweep = (count: number, low: number, high: number) =>
  Array.from({ length: count }, (_, n) => low + ((high - low) * n) / (count - 1));
const powers = (low: number, high: number) => sweep(20_000, low, high).map((x) => 10 ** x);
const signed = (xs: number[]) => [...xs, ...xs.map((x) => -x)];
const grid = (xs: number[], ys: number[]) => xs.flatMap((x) => ys.map((y) => [x, y]));

const TINY = signed(powers(-30, 0));
const NEAR_ONE = signed(powers(-8, -0.5)).map((x) => 1 + x);
const ANGLES = [...sweep(50_000, -7, 7), ...sweep(50_000, -1000, 1000), ...TINY];

const SWEEPS: [name: string, xs: number[], absolute: number][] = [
  ["exp", [...sweep(50_000, -87, 88), ...sweep(20_000, -2, 2), ...TINY], 0],
  ["log", [...powers(-37, 38), ...sweep(50_000, 0.5, 1.5), ...NEAR_ONE], 0],
  ["tanh", [...sweep(50_000, -25, 25), ...TINY, ...signed(powers(0, 38))], 0],
  ["sqrt", [...powers(-37, 38), ...sweep(20_000, 0, 4)], 0],
  ["sin", ANGLES, 1e-6],
  ["cos", ANGLES, 1e-6],
];

describe.each(GPU_BACKENDS)("%s", (backend) => {
  /** The first arguments, rounded to 32 bits, at which an expression is too far from `exact`. */
  async function misses(
    expression: string,
    given: number[][],
    exact: (x: number, y: number) => number,
    { absolute = 0, relative = RELATIVE } = {},
  ) {
    const pairs = given.map(([x, y = 0]) => [Math.fround(x), Math.fround(y)]);
    const source = `input x: episode number input y: episode number reward r = 0 metric z = ${expression}`;
    const { metrics } = await scoreColumns(await compile(source, { backend }), {
      layout: { steps: countingTo(pairs.length) },
      fill({ columns }) {
        columns.x.set(pairs.map(([x]) => x));
        columns.y?.set(pairs.map(([, y]) => y));
      },
    });
    return pairs
      .map(([x, y], at) => ({ x, y, actual: metrics.z[at], expected: exact(x, y) }))
      .filter(({ actual, expected }) => {
        return !(Math.abs(actual - expected) <= absolute + relative * Math.abs(expected));
      })
      .slice(0, 5);
  }

  test.each(SWEEPS)("%s is close to Math's", async (name, xs, absolute) => {
    const given = xs.map((x) => [x]);
    expect(await misses(`${name}(x)`, given, Math[name], { absolute })).toEqual([]);
  });

  test("** is close to C's pow", async () => {
    const given = [
      ...grid(sweep(300, 0.01, 10), sweep(100, -8, 8)),
      ...grid(sweep(300, 0.99, 1.01), sweep(100, -2000, 2000)),
      ...grid(sweep(300, -5, 5), sweep(19, -9, 9)),
      ...grid([0], [0, 0.5, 1, 2]),
    ];
    expect(await misses("x ** y", given, ARITHMETIC.power.apply)).toEqual([]);
  });

  test("a division that leaves no remainder is exact", async () => {
    const quotients = [...sweep(301, -150, 150), 1000, 4095, 16_001];
    const given = grid(quotients, sweep(1000, 1, 1000)).map(([q, y]) => [Math.round(q) * y, y]);
    const whole = given.map((pair) => pair.map(Math.round));
    expect(await misses("x / y", whole, ARITHMETIC.divide.apply, { relative: 0 })).toEqual([]);
  });

  test.each([3, 7, 41, 49])("the floor of a division by %i is exact", async (divisor) => {
    const given = Array.from(countingTo(20_000), (x) => [x]);
    const exact = (x: number) => Math.floor(x / divisor);
    expect(await misses(`floor(x / ${divisor})`, given, exact, { relative: 0 })).toEqual([]);
  });
});
