import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadProgram } from "../../src/api/program.js";
import { printStandaloneWasm } from "../../src/compiler/targets/wasm/standalone.js";

function manifestOf(path: string) {
  const bytes = printStandaloneWasm(loadProgram({ path, text: readFileSync(path, "utf8") }));
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(bytes), "rewardc");
  return JSON.parse(new TextDecoder().decode(section));
}

test("the manifest lists params with their values, and every output's slot", () => {
  const { format, sources, outputs, levels } = manifestOf("recipes/cope.reward");
  expect(format).toBe(1);
  expect(sources).toMatchObject([{ name: "weight", value: 0.01 }, { name: "success" }]);
  for (const slot of [outputs.total, outputs.advantage, outputs.keep, outputs.forecast]) {
    expect(levels[slot]).toBe("episode");
  }
});

test("the manifest says which columns the host has to compute", () => {
  const { stages } = manifestOf("recipes/derl_math.reward");
  expect(stages).toContainEqual({
    host: "math_equal",
    expression: "math_equal(final_answer(completion), reference)",
    reads: [null, null],
    slot: expect.any(Number),
  });
  expect(stages.at(-1)).toEqual({ kernel: "stage1", over: "groups" });
});
