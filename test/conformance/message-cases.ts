/** The cases of chat messages and groups. A row holds no texts, so each recipe compares them itself. */

import assert from "node:assert/strict";
import { differences } from "../support/differences.js";
import type { Case, BackendUnderTest } from "./cases.js";

/** `expected` has the inputs that the episode's messages give, with an array for each step-level input. */
export function chatCase({ name, episode, expected }): Case {
  const [lines, wanted, metrics] = [["reward r = 0"], {}, {}];
  const compare = (metric: string, actual: string, value: unknown) => {
    const type = typeof value === "string" ? "text" : "number";
    lines.push(`input wanted_${metric}: episode ${type}`);
    lines.push(`metric has_${metric} = ${actual} == wanted_${metric}`);
    wanted[`wanted_${metric}`] = value;
    metrics[`has_${metric}`] = true;
  };
  for (const [input, value] of Object.entries(expected)) {
    if (!Array.isArray(value)) {
      lines.push(`input ${input}: episode text`);
      compare(input, input, value);
      continue;
    }
    lines.push(`input ${input}: step ${input === "tool_calls" ? "number" : "text"}`);
    compare(`${input}_count`, `count(${input} == ${input} per episode)`, value.length);
    value.forEach((item, step) =>
      compare(`${input}_${step}`, `first(${input} per episode where step.index == ${step})`, item),
    );
  }
  const rollouts = [{ ...episode, ...wanted }];
  return partialCase({ name, recipe: lines.join("\n"), rollouts, expected: [{ metrics }] });
}

/** `groups` has each episode's label. Episodes of one batch with one label have to form a group. */
export function groupCase({ name, rollouts, groups }): Case {
  const areGrouped = (one: number, other: number) =>
    one === other ||
    (groups[one] !== null &&
      groups[one] === groups[other] &&
      rollouts[one].train_step === rollouts[other].train_step);
  const bitsOf = (one: number) =>
    rollouts.reduce((sum, _, other) => sum + (areGrouped(one, other) ? 2 ** other : 0), 0);
  return partialCase({
    name,
    recipe: "input bit: episode number\nreward members = sum(bit per group)",
    rollouts: rollouts.map((episode, index) => ({ ...episode, bit: 2 ** index })),
    expected: groups.map((group, index) => ({ group, total: bitsOf(index) })),
  });
}

/** Compares only the fields that the expected rows have. */
export function partialCase({ name, recipe, rollouts, expected }): Case {
  const run = async ({ score }: BackendUnderTest) => {
    const rows = await score(recipe, rollouts);
    const complete = expected.map((row, index) => ({ ...rows[index], ...row }));
    assert.deepEqual(differences(rows, complete), []);
  };
  return { name: `reads ${name}`, run };
}
