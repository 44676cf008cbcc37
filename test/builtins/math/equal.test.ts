import { describe, expect, test } from "vitest";
import { finalAnswer, mathEqual } from "../../../src/builtins/math/index.js";
import { EQUAL_CASES } from "./equal-cases.js";

describe.each(Object.entries(EQUAL_CASES))("%s", (_, table) => {
  const lines = table.trim().split(/\s*\n\s*/);

  test.each(lines)("%s", (line) => {
    const [reply, verdict, reference] = line.split(/ (==|=\/=) /) as [string, string, string];
    expect(mathEqual(reply, reference)).toBe(verdict === "==");
    expect(finalAnswer(reference)).toBe(reference);
  });
});

test.each(["", " ", "{}", "\\text{}", "$$", ".", ",", "()", "\\quad", "\\$"])(
  "the empty answer %j equals nothing",
  (empty) => {
    expect(mathEqual(empty, empty)).toBe(false);
    expect(mathEqual(empty, "0")).toBe(false);
    expect(mathEqual("0", empty)).toBe(false);
  },
);
