import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { disagreements, type Pair } from "../python/answers-twin.js";
import { pythonScript, writePython } from "../python/written.js";
import { expectClose, score } from "../support/scoring.js";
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

const call = pythonScript("calling");

test.each(["gsm8k-model-solutions/rollouts.jsonl", "processbench/math.jsonl"])(
  "the written file scores %s as Node does",
  async (file) => {
    const [source, episodes] = [
      readFileSync("recipes/derl_math.reward", "utf8"),
      readDataLines(file),
    ];
    expectClose(
      await call("score", writePython(source), episodes, {}),
      await score(source, episodes),
    );
  },
);
