import fc from "fast-check";
import { expect, test } from "vitest";
import { toNumber } from "../../../src/builtins/math/index.js";

test.each([
  ["-1.5e3", -1500],
  [" −12,345.5\n", -12345.5],
  ["$20", 20],
  ["(8 - 2) / 4 × 2", 3],
  ["0.1 + 0.2", 0.3],
  ["2 ** -2", 0.25],
  ["\\frac{1}{3}", 1 / 3],
  ["\\sqrt{2}", Math.SQRT2],
  ["2\\pi", 2 * Math.PI],
  ["15%", 0.15],
  ["10^{400} / 10^{399}", 10],
  ["3 - 3", 0],
])("toNumber(%j) is %d", (text, value) => {
  expect(toNumber(text)).toBe(value);
});

test.each(
  ["", "-", "1,2", "1 2", "0/0", "0^0", "2x", "e", "5 cm", "seven", "1 = 1", "(1", "0x10"].concat([
    "Infinity",
    "\\sqrt{-1}",
    "1e999",
    "10^{400}",
    "9^9^9^9",
  ]),
)("toNumber(%j) is missing", (text) => {
  expect(toNumber(text)).toBeNaN();
});

test("a quotient is rounded as a double's is", () => {
  const whole = fc.integer({ min: 1, max: Number.MAX_SAFE_INTEGER });
  const property = fc.property(whole, whole, (a, b) => toNumber(`${a}/${b}`) === a / b);
  fc.assert(property, { seed: 1, numRuns: 500 });
});
