import { expect, test } from "vitest";
import { disagreements, type Pair } from "../python/answers-twin.js";
import { readDataLines } from "./published.js";

test.each([
  ["gsm8k-model-solutions/rollouts.jsonl", "completion", "answer"],
  ["processbench/math.jsonl", "completion", "answer"],
  ["math-verify-cases/cases.jsonl", "prediction", "gold"],
])("Python extracts and grades as Node does on %s", async (file, reply, reference) => {
  const rows = readDataLines<Record<string, string>>(file);
  const pairs = rows.map((row): Pair => [row[reply]!, row[reference]!]);
  expect(await disagreements(pairs)).toEqual([]);
});
