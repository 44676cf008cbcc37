import * as tf from "@tensorflow/tfjs-core";
import { expect, test } from "vitest";
import { Random } from "../../src/base/random.js";
import { meanOrZero } from "../../src/experiment/means.js";
import { applyGate } from "../../src/search/gate.js";
import { printFormula } from "../../src/search/space/printing.js";
import { vocabularyOf, type Token } from "../../src/search/space/vocabulary.js";
import { DerlOptimizer } from "../../src/search/strategies/derl.js";
import { baseOf } from "./support.js";

const vocabulary = vocabularyOf(baseOf(), 100);
const textOf = (formula: readonly Token[]) => printFormula(formula.map(({ text }) => text));

test("once warmed up, it writes varied formulas, many of them stable", () => {
  const formulas = new DerlOptimizer(vocabulary, 0).write(60, new Random(0)).map(textOf);
  const decisions = formulas.map((formula) =>
    applyGate("stable", { path: "", text: `use agent goal = agent.success reward r = ${formula}` }),
  );
  expect(new Set(formulas).size).toBeGreaterThan(50);
  expect(meanOrZero(decisions.map(({ refusal }) => !refusal))).toBeGreaterThan(0.4);
});

test.each([
  ["agent.late", "agent.early"],
  ["agent.early", "agent.late"],
])("it learns to write %s and to leave out %s, and leaks no tensor", (wanted, unwanted) => {
  const [optimizer, random] = [new DerlOptimizer(vocabulary, 1), new Random(1)];
  const scoreOf = (formula: readonly Token[]) =>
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
  const optimizer = new DerlOptimizer(vocabulary, 2);
  const before = optimizer.write(8, new Random(0));
  for (const round of [[], before.slice(0, 1), before]) {
    optimizer.learn(round.map((formula) => ({ formula, score: 0.3 })));
  }
  expect(optimizer.write(8, new Random(0))).toEqual(before);
});
