import { expect, test } from "vitest";
import { finalAnswer, mathEqual } from "../../src/builtins/math/index.js";
import { readDataLines } from "./published.js";

interface Labelled {
  completion: string;
  answer: string;
  is_correct: boolean;
}

function agreement(name: string, rows: Labelled[]): number {
  const agreed = rows.filter(
    (row) => mathEqual(finalAnswer(row.completion), finalAnswer(row.answer)) === row.is_correct,
  );
  console.log(`${name}: ${agreed.length} of ${rows.length} labels agree`);
  return agreed.length;
}

const processBench = (): Labelled[] => readDataLines("processbench/math.jsonl");

test("agrees with every label of the GSM8K model solutions", () => {
  expect(agreement("GSM8K", readDataLines("gsm8k-model-solutions/rollouts.jsonl"))).toBe(5276);
});

test("agrees with the labels of ProcessBench", () => {
  expect(agreement("ProcessBench", processBench())).toBeGreaterThanOrEqual(496);
});

test("agrees with the test cases of Math-Verify", () => {
  type Case = { gold: string; prediction: string; expected: boolean };
  const rows = readDataLines<Case>("math-verify-cases/cases.jsonl").map((row) => ({
    completion: row.prediction,
    answer: row.gold,
    is_correct: row.expected,
  }));
  expect(agreement("Math-Verify", rows)).toBeGreaterThanOrEqual(244);
});

test("a bare reference from MATH is its own final answer", () => {
  const references = processBench().map((row) => row.answer.trim());
  expect(references.map(finalAnswer)).toEqual(references);
});
