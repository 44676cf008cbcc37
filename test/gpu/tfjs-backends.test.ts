/** The back ends that a caller may set, whose kernels differ at the edges. */

import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { ARITHMETIC, type Arithmetic } from "../../src/builtins/numbers.js";
import { OPERATORS } from "../../src/runtime/backends/tfjs/arithmetic.js";
import { testConformance } from "../conformance/suite.js";
import { expectClose, score } from "../support/scoring.js";
import { expectReferenceColumns, expectReferenceRows } from "./backends.js";
import { evenly, tf, TFJS_BACKENDS } from "./tfjs-library.js";

const EDGES = [0, -0, 1, -1, 0.5, -0.5, 2, 3, -3, 6, 49, Infinity, -Infinity, NaN];
const ON_BOOLS = ["and", "or", "not", "number"];

describe.each(TFJS_BACKENDS)("tfjs on %s", (name) => {
  beforeAll(() => tf.setBackend(name));
  afterEach(() => {
    expect([tf.getBackend(), tf.memory().numTensors]).toEqual([name, 0]);
  });

  if (name !== "tensorflow") testConformance("tfjs");

  test.each(Object.keys(OPERATORS) as Arithmetic[])("`%s` is IEEE's at the edges", (op) => {
    const [values, dtype] = ON_BOOLS.includes(op) ? [[0, 1], "bool"] : [EDGES, "float32"];
    const [a, b] = [values.flatMap((x) => values.map(() => x)), values.flatMap(() => values)];
    const actual = tf.tidy(() =>
      OPERATORS[op](tf, tf.tensor1d(a, dtype), tf.tensor1d(b, dtype)).arraySync(),
    );
    const expected = a.map((x, at) => Math.fround(ARITHMETIC[op].apply(x, b[at])));
    const spell = (x: number) => (Number.isFinite(x) ? x : String(x));
    expectClose(actual.map(spell), expected.map(spell));
  });

  test("bools are chosen, shifted and repeated", () =>
    expectReferenceRows(
      "tfjs",
      `input a: step bool input b: step bool input won: episode bool
      reward r = 0
      metric chosen = if a then b else won
      metric shifted = previous(a, true) == next(b, won)
      metric repeated = if a then true else any(won per batch)`,
      [
        { won: true, a: [true, false, true, false, false], b: [false, true, true, false, true] },
        { won: false, a: [false, true, true], b: [true, true, false] },
      ],
    ));

  test("runs of every length from 0 to 70 are folded and scanned", () => {
    const episodes = Array.from({ length: 71 }, (_, at) => ({
      group: at % 9,
      x: Array.from({ length: (at * 29) % 71 }, (_, step) => Math.sin(at + step * step)),
    }));
    return expectReferenceRows(
      "tfjs",
      `input x: step number
      reward r = x
      metric spread = max(x per episode) - min(x per group where x > 0) + std(x per batch)
      metric both = running_sum(x) + discounted(x, -0.9 * mean(abs(x) per episode))`,
      episodes,
    );
  });

  test("a scan carries inf and 0 past powers of its rate that 32 bits cannot hold", () =>
    expectReferenceRows(
      "tfjs",
      `input x: step number
      reward r = 0
      metric vanishing = tanh(discounted(1 / x, 0.1))
      metric alternating = tanh(discounted(1 / x, -0.1))
      metric growing = discounted(if step.index == 0 then 1 else 0, 10)
      metric cut = discounted(1 / x, 0) > 0`,
      [{ x: [...Array(200).fill(1), 0] }, { x: [1, 2] }],
    ));

  test("the same fifty verdicts in any order give one total, and no advantage", async () => {
    const verdicts = Array.from({ length: 50 }, (_, at) => [0.1, -0.1, 0.7, 1 / 3][at % 4]);
    const episodes = [1, 3, 7, 9, 11, 13, 17, 19].map((stride) => ({
      group: 0,
      x: verdicts.map((_, at) => verdicts[(at * stride) % 50]),
    }));
    const rows = await score("input x: step number reward r = x", episodes, { backend: "tfjs" });
    expect(new Set(rows.map(({ total }) => total)).size).toBe(1);
    expect(rows.map(({ advantage }) => advantage)).toEqual(Array(8).fill(0));
  });

  test("wide rows of logits keep their small weights", () => {
    const [rows, vocabulary] = [3, 150_001];
    const logitAt = [
      (at) => (at === 0 ? 0 : -17),
      (at) => (at % 3 === 0 ? -Infinity : Math.sin(at)),
      (at) => (at === 7 || at === 149_999 ? 0.3 : -0.1),
    ];
    return expectReferenceColumns(
      "tfjs",
      `input l: token logits reward r = 0
      metric h = entropy(l) metric first = log(top1(l)) metric second = log(top2(l))`,
      {
        layout: { tokens: evenly(rows, 1), vocabulary },
        fill: ({ columns: { l } }) =>
          l.forEach((_, at) => (l[at] = logitAt[Math.floor(at / vocabulary)](at % vocabulary))),
      },
    );
  });

  test("a chunk of logits is free again once `addLogits` has been called", async () => {
    const recipe = await compile("input l: token logits reward r = top1(l)", { backend: "tfjs" });
    const batch = recipe.batch({ tokens: [0, 1] });
    const chunk = Float32Array.of(0, 0);
    const added = batch.addLogits("l", 0, chunk, 2);
    chunk.fill(NaN);
    await added;
    expect((await recipe.score(batch)).total[0]).toBe(0.5);
  });
});
