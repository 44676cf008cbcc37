import fc from "fast-check";
import { expect, test } from "vitest";
import { boxed, finalAnswer, mathEqual, toNumber } from "../../../src/builtins/math/index.js";

const FRAGMENTS = String.raw`
  0 1 2 12 0.5 1,000 1e9 0.(3) x y e i f A + - * / ^ _ ! % ° ± = < ≥ ≠ ≈ ∈ , ; : . | & \\ ( ) [ ]
  { } \{ \} $ ** \frac \sqrt \binom \sin \log \pi \infty \cup \setminus \over \pmod \text{ \boxed{
  \begin{pmatrix} \end{pmatrix} \lfloor \rfloor \mathbb{R} \emptyset or and cm million half
  constructor Answer: #### <answer> </think> 😀
`
  .trim()
  .split(/\s+/);

const soup = fc
  .array(fc.constantFrom(...FRAGMENTS, " ", " ", "\n"), { maxLength: 12 })
  .map((parts) => parts.join(""));

const nonZero = fc.bigInt({ min: 1n, max: 10n ** 25n });

const RENDERINGS: ((top: bigint, bottom: bigint) => string)[] = [
  (top, bottom) => `${top}/${bottom}`,
  (top, bottom) => `\\dfrac{${3n * top}}{${3n * bottom}}`,
  (top, bottom) => `${top} \\cdot ${bottom}^{-1}`,
  (top, bottom) => `${top / bottom}\\frac{${top % bottom}}{${bottom}}`,
  (top, bottom) => `\\sqrt{\\frac{${top * top}}{${bottom * bottom}}}`,
  (top, bottom) => `x = ${top.toLocaleString("en-US")} \\div ${bottom} \\text{ cm}`,
];

function holds<Values>(property: fc.IProperty<Values>, numRuns: number): void {
  fc.assert(property, { seed: 1, numRuns });
}

test("nothing throws, and no number is infinite", () => {
  const property = fc.property(soup, soup, (a, b) => {
    mathEqual(a, b);
    mathEqual(finalAnswer(a), boxed(b));
    return Math.abs(toNumber(a)) !== Infinity;
  });
  holds(property, 5000);
});

test("an answer that says something equals itself", () => {
  holds(
    fc.property(soup, (text) => mathEqual(`y${text}`, ` y${text}`)),
    1000,
  );
});

test("renderings of a fraction are equal, and its neighbours and its negative are not", () => {
  const rendering = fc.constantFrom(...RENDERINGS);
  const property = fc.property(nonZero, nonZero, rendering, rendering, (top, bottom, a, b) => {
    const reply = finalAnswer(`So the answer is $${a(top, bottom)}$.`);
    expect(mathEqual(reply, b(top, bottom))).toBe(true);
    expect(mathEqual(reply, b(top + 1n, bottom))).toBe(false);
    expect(mathEqual(reply, `-${top}/${bottom}`)).toBe(false);
  });
  holds(property, 300);
});

test("functions agree with their floating-point values", () => {
  const functions = { sin: Math.sin, tan: Math.tan, exp: Math.exp, ln: Math.log };
  const named = Object.entries({ ...functions, arctan: Math.atan, sqrt: Math.sqrt });
  const argument = fc.integer({ min: 1, max: 100_000 });
  const property = fc.property(fc.constantFrom(...named), argument, ([name, apply], n) => {
    expect(toNumber(`\\${name}(${n}/1024)`) / apply(n / 1024)).toBeCloseTo(1, 12);
  });
  holds(property, 300);
});

test("a reply that offers two different numbers matches neither", () => {
  const hedges = [
    (a: number, b: number) => `\\boxed{${a}} or \\boxed{${b}}`,
    (a: number, b: number) => `\\boxed{${a}, ${b}}`,
    (a: number, b: number) => `\\boxed{${a} \\text{ (possibly ${b})}}`,
    (a: number, b: number) => `The answer is ${a} (or ${b}).`,
    (a: number, b: number) => `<answer>${a} and ${b}</answer>`,
    (a: number, b: number) => `#### ${a}; ${b}`,
  ];
  const pair = fc.uniqueArray(fc.integer({ min: -999, max: 999 }), { minLength: 2, maxLength: 2 });
  const property = fc.property(fc.constantFrom(...hedges), pair, (hedge, [a, b]) => {
    const reply = finalAnswer(hedge(a!, b!));
    return !mathEqual(reply, `${a}`) && !mathEqual(reply, `${b}`);
  });
  holds(property, 500);
});

test.each(
  ["{", "(", "\\boxed{", "\\boxed{1}", "9", " ", "$", "<think>", "Answer:", "9^", "-", "|"].concat([
    "\\sqrt",
    "\\sin ",
    "3000!+",
    "\\pm1,",
  ]),
)("a flood of %j is survived and is not an answer", (piece) => {
  for (const length of [1900, 200_000]) {
    const flood = `${piece.repeat(length / piece.length)}2`;
    expect(mathEqual(finalAnswer(flood), "7")).toBe(false);
    expect(mathEqual("7", flood)).toBe(false);
    expect(toNumber(flood)).not.toBe(7);
    boxed(flood);
  }
});
