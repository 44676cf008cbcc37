import { expect, test } from "vitest";
import { jsonLines, rewardc } from "../support/command.js";
import { expectClose, isRow } from "../support/scoring.js";
import { dataPath, readDataLines } from "./published.js";

const GSM8K = "gsm8k-model-solutions/rollouts.jsonl";

function scoreOn(backend: string) {
  const args = [
    "score",
    "recipes/derl_math.reward",
    dataPath(GSM8K),
    "--format",
    "jsonl",
    "--backend",
    backend,
  ];
  const { status, stdout, stderr } = rewardc(args);
  expect([status, stderr]).toEqual([0, ""]);
  return jsonLines(stdout);
}

test("derl_math scores the GSM8K solutions on wasm as their labels say", () => {
  const rows = scoreOn("wasm");
  const solutions = readDataLines<{ group: number; is_correct: boolean }>(GSM8K);
  expect(rows).toHaveLength(5276);
  expect(rows.map(({ group, terms }) => [group, terms.correct === 1])).toEqual(
    solutions.map(({ group, is_correct }) => [group, is_correct]),
  );
  expect(rows.every((row) => isRow(row))).toBe(true);
  expectClose(rows, scoreOn("reference"), { absolute: 1e-9, relative: 1e-9 });
});
