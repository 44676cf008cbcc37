/** The meta-optimizers, on scores that are known functions of a candidate. */

import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/base/random.js";
import { meanOrZero } from "../../src/experiment/means.js";
import { Gate } from "../../src/search/gate.js";
import { FormulaSpace } from "../../src/search/space/formula/formula-space.js";
import { printFormula } from "../../src/search/space/formula/printing.js";
import { draftsOf } from "../../src/search/space/space.js";
import { DerlOptimizer } from "../../src/search/strategies/derl.js";
import { Surrogate } from "../../src/search/strategies/surrogate.js";
import { baseOf, recipeSpaceOf } from "./support.js";

const SPACES = { formula: new FormulaSpace(baseOf(), 100), recipe: recipeSpaceOf() };
const OPTIMIZERS = {
  derl: (space) => new DerlOptimizer(space, 1),
  surrogate: (space) => new Surrogate(space),
};

test("once warmed up, the network writes varied formulas, many of them stable", () => {
  const formulas = new DerlOptimizer(SPACES.formula, 0).write(60, new Random(0)).map(printFormula);
  const gate = new Gate("stable", baseOf());
  const decisions = formulas.map((formula) =>
    gate.decide(`use agent goal = agent.success reward r = ${formula}`),
  );
  expect(new Set(formulas).size).toBeGreaterThan(50);
  expect(meanOrZero(decisions.map(({ refusal }) => !refusal))).toBeGreaterThan(0.4);
});

describe.each(Object.keys(OPTIMIZERS))("%s", (name) => {
  test.each([
    ["formula", "agent.late", "agent.early"],
    ["recipe", "agent.early", "agent.late"],
  ])("learns in the %s space to write %s and not %s, through noise", (kind, wanted, unwanted) => {
    const [optimizer, random] = [OPTIMIZERS[name](SPACES[kind]), new Random(1)];
    const scoreOf = (tokens) =>
      Number(tokens.join().includes(wanted)) - Number(tokens.join().includes(unwanted));
    const level = () => meanOrZero(optimizer.write(60, random).map(scoreOf));
    const [before, tensors] = [level(), tf.memory().numTensors];
    for (let round = 0; round < 8; round++) {
      const written = optimizer.write(8, random);
      expect(written.every((tokens) => draftsOf(SPACES[kind], tokens))).toBe(true);
      optimizer.learn(
        written.map((tokens) => ({ tokens, score: scoreOf(tokens) + 0.2 * random.normal() })),
      );
    }
    expect(Math.abs(before)).toBeLessThan(0.25);
    expect(level()).toBeGreaterThan(0.6);
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test("learns nothing from equal scores", () => {
    const optimizer = OPTIMIZERS[name](SPACES.formula);
    const before = optimizer.write(8, new Random(0));
    for (const round of [[], before.slice(0, 1), before]) {
      optimizer.learn(round.map((tokens) => ({ tokens, score: 0.3 })));
    }
    expect(optimizer.write(8, new Random(0))).toEqual(before);
  });
});
