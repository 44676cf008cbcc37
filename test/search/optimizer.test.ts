import * as tf from "@tensorflow/tfjs-core";
import { expect, test } from "vitest";
import { Random } from "../../src/base/random.js";
import { rule } from "../../src/search/gate.js";
import { spell } from "../../src/search/space/spelling.js";
import { wordsOf, type Word } from "../../src/search/space/words.js";
import { DerlOptimizer } from "../../src/search/strategies/derl.js";
import { meanOrZero } from "../../src/trainer/metrics.js";
import { baseOf } from "./parts.js";

const words = wordsOf(baseOf(), 100);
const textOf = (formula: readonly Word[]) => spell(formula.map(({ text }) => text));

test("once warmed up, it writes varied formulas, many of them stable", () => {
  const formulas = new DerlOptimizer(words, 0).write(60, new Random(0)).map(textOf);
  const rulings = formulas.map((formula) =>
    rule("stable", { path: "", text: `use agent goal = agent.success reward r = ${formula}` }),
  );
  expect(new Set(formulas).size).toBeGreaterThan(50);
  expect(meanOrZero(rulings.map(({ refusal }) => !refusal))).toBeGreaterThan(0.4);
});

test.each([
  ["agent.late", "agent.early"],
  ["agent.early", "agent.late"],
])("it learns to write %s and to leave out %s, and leaks no tensor", (wanted, unwanted) => {
  const [optimizer, random] = [new DerlOptimizer(words, 1), new Random(1)];
  const scoreOf = (formula: readonly Word[]) =>
    Number(textOf(formula).includes(wanted)) - Number(textOf(formula).includes(unwanted));
  const level = () => meanOrZero(optimizer.write(100, random).map(scoreOf));
  const [before, tensors] = [level(), tf.memory().numTensors];
  for (let round = 0; round < 8; round++) {
    optimizer.learn(
      optimizer.write(8, random).map((formula) => ({ formula, score: scoreOf(formula) })),
    );
  }
  expect(Math.abs(before)).toBeLessThan(0.25);
  expect(level()).toBeGreaterThan(0.6);
  expect(tf.memory().numTensors).toBe(tensors);
});

test("a round of equal scores teaches nothing", () => {
  const optimizer = new DerlOptimizer(words, 2);
  const before = optimizer.write(8, new Random(0));
  for (const round of [[], before.slice(0, 1), before]) {
    optimizer.learn(round.map((formula) => ({ formula, score: 0.3 })));
  }
  expect(optimizer.write(8, new Random(0))).toEqual(before);
});
