import { expect, test } from "vitest";
import { finalAnswer, mathEqual } from "../../../src/builtins/math/index.js";
import { VERDICT_CASES } from "./verdict-cases.js";

test.each(VERDICT_CASES)("$kind: $line", ({ reply, reference, correct }) => {
  expect(mathEqual(finalAnswer(reply), finalAnswer(reference))).toBe(correct);
});
