import { expect, test } from "vitest";
import { loadProgram } from "../../src/api/program.js";
import { referenceBackend } from "../../src/runtime/backends/reference/backend.js";
import { outcomeOn } from "../support/random-cases.js";
import { excuseFor } from "./rounding.js";

test.each([
  ["exp(x) + 1 / 3", [0.1, 2], undefined],
  ["x / 3 == 2", [6], undefined],
  ["x < 0.3", [0.2999], undefined],
  ["grpo(exp(x))", [0.1, 0.1, 0.1], undefined],
  ["(x + 1e6) - 1e6", [0.1], "rounding"],
  ["exp(x) > 0 and x < 0.3", [0.3 - 1e-12], "rounding"],
  ["exp(x)", [100], "rounding"],
  ["x / 3 >= 1 / 3", [1], "tie"],
])("the excuse for %s of %j is %s", async (expression, xs, excuse) => {
  const text = `input x: episode number reward r = ${expression}`;
  const program = loadProgram({ path: "case.reward", text });
  const episodes = xs.map((x) => ({ group: 0, x }));
  const expected = await outcomeOn(program, referenceBackend, episodes);
  expect(await excuseFor({ title: "", text, program, episodes, expected })).toBe(excuse);
});
