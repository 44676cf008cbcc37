/** A case for each example of the registry, so that every back end and Python has every built-in. */

import { FAMILIES } from "../../src/builtins/registry.js";
import { SAMPLE_EPISODE, SAMPLE_INPUTS } from "../../src/builtins/sample.js";
import type { Case } from "./cases.js";
import { partialCase } from "./message-cases.js";

export const BUILTIN_CASES: Case[] = FAMILIES.map(({ title, entries }) => {
  const [lines, metrics] = [[`${SAMPLE_INPUTS}reward r = 0`], {}];
  for (const [name, { examples }] of Object.entries(entries)) {
    examples.forEach(([expression, value], index) => {
      const isText = typeof value === "string";
      const shown = isText ? `${expression} == ${JSON.stringify(value)}` : expression;
      lines.push(`metric ${name}_${index} = ${shown}`);
      metrics[`${name}_${index}`] = isText || value;
    });
  }
  const given = { recipe: lines.join("\n"), rollouts: [SAMPLE_EPISODE], expected: [{ metrics }] };
  return { ...partialCase({ name: title, ...given }), name: `has the built-ins of "${title}"` };
});
