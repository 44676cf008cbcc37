/** The Python grader gives Node's results. REWARDC_CASES sets how many pairs are generated. */

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EQUAL_CASES } from "../builtins/math/equal-cases.js";
import { VERDICT_CASES } from "../builtins/math/verdict-cases.js";
import { Random } from "../support/random.js";
import { disagreements, type Pair } from "./answers-twin.js";
import { randomPair } from "./random-answers.js";

const CASES = Number(process.env.REWARDC_CASES ?? 3000);
const BATCH = 20_000;

const read = (path: string): string => readFileSync(path, "utf8");

const CONFORMANCE = read("test/conformance/cases/answers.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line) as { completion: string; answer: string })
  .map(({ completion, answer }): Pair => [completion, answer]);

const EQUALITIES = Object.values(EQUAL_CASES)
  .flatMap((table) => table.trim().split(/\s*\n\s*/))
  .map((line) => line.split(/ (?:==|=\/=) /))
  .flatMap(([a, b]): Pair[] => [
    [a!, b!],
    [b!, a!],
  ]);

/** Every string in the tests of Node's grader and in its manual, with the one that follows it. */
const QUOTED = [
  ...readdirSync("test/builtins/math")
    .flatMap((name) => read(`test/builtins/math/${name}`).match(/"(?:[^"\\\n]|\\["\\n])*"/g) ?? [])
    .map((literal) => JSON.parse(literal) as string),
  ...read("docs/reference/answers.md")
    .split("`")
    .filter((_, at) => at % 2 === 1),
].map((text, at, all): Pair => [text, all[at + 1] ?? ""]);

const VERDICTS = VERDICT_CASES.map(({ reply, reference }): Pair => [reply, reference]);

const KNOWN = [...CONFORMANCE, ...VERDICTS, ...EQUALITIES, ...QUOTED];

const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, at) => from + at);

test("on the cases of Node's own tests", async () => {
  expect(await disagreements(KNOWN)).toEqual([]);
});

test("on generated and damaged answers", { timeout: 120_000 + 10 * CASES }, async () => {
  const random = new Random(1);
  for (let done = 0; done < CASES; done += BATCH) {
    const pairs = random.many(Math.min(BATCH, CASES - done), () => randomPair(random, KNOWN));
    expect(await disagreements(pairs)).toEqual([]);
  }
});

test("where a length is counted in units of UTF-16", async () => {
  const pairs = range(995, 1001).flatMap((count): Pair[] => {
    const faces = "😀".repeat(count);
    return [
      [`${faces}x`, ` ${faces}x`],
      [`Answer: 1${faces}`, `Answer: 12${faces}`],
      [`so ${faces} 5`, `so 5${faces.slice(1800)}`],
      [`\\boxed{1}${faces.slice(1920)}or\\boxed{2}`, `A: ${faces.slice(1800)}\nB: 3`],
    ];
  });
  expect(await disagreements(pairs)).toEqual([]);
});

test("around the bounds on depth, size and work", async () => {
  const NESTS = [
    ["(", ")"],
    ["(1,", ")"],
    ["(1;2 or 3,x=", ")"],
    ["{1;2or x=1,y=", "}"],
    ["\\{1;2or3,", "\\}"],
    ["(x<", "∪ℝ∩ℝ∖∅)"],
    ["\\begin{matrix}", "\\end{matrix}"],
    ["ℝ-", ""],
    ["-", ""],
    ["|", "|"],
    ["\\sin", ""],
    ["\\frac1{", "}"],
    ["1^", ""],
  ] as const;
  const bars = `${"|".repeat(38)}2${"|".repeat(38)}`;
  const nested = NESTS.flatMap(([open, close]) =>
    [13, 20, 38, 39, 40, 41, 42].flatMap((depth): Pair[] => {
      const around = (core: string): string => open.repeat(depth) + core + close.repeat(depth);
      return [
        [around("2"), around("2.0")],
        [around(bars), "2"],
      ];
    }),
  );
  const large = [
    ...range(39_998, 40_001).map((bits) => `2^{${bits}}`),
    ...range(2999, 3001).flatMap((n) => [`${n}!`, `${n}!!`, `\\binom{${n}}{${n - 1}}`]),
    ...range(12_040, 12_042).flatMap((tens) => [`1e${tens}`, `1e-${tens}`]),
    ...range(1022, 1025).map((bits) => `2^{${bits}} - 1`),
    ...range(1072, 1077).map((bits) => `-3 \\cdot 2^{-${bits}}`),
    ...range(144, 149).map((count) => `${"|1|,".repeat(count)}1`),
    ...["9", "0.(9", "1e9", "1\\frac1{9"].map((start) => `${start}${"9".repeat(1900)}`),
    `0.(${"3".repeat(1900)})`,
    `1 1/${"3".repeat(1900)}`,
    "(1)" + "^{T}".repeat(100),
  ].flatMap((text): Pair[] => [
    [text, `(${text})`],
    [text, "1"],
  ]);
  expect(await disagreements([...nested, ...large])).toEqual([]);
});

test("on floods, which take time linear in their length", async () => {
  const PIECES = String.raw`
    { } ( \boxed{ \boxed{1} box \ 9 9, . .1 $ * a - | 9^ 😀 <think> <answer> Answer: #### A:
    \sqrt 3000!+ \pm1, \begin{matrix} {"answer": ,"a":" ~ 1= f(x)= 1./
  `;
  const pieces = [...PIECES.trim().split(/\s+/), " ", "\n", "1 000", "a than ", "1 or "];
  pieces.push("aa: 1, and ", "1 hens and ", "for all x, ", "What is ", "1 + ", "```a\n");
  const flood = (piece: string, length: number): string => piece.repeat(length / piece.length);
  const pairs = pieces.flatMap((piece): Pair[] => [
    [`${flood(piece, 1990)}2`, `Answer${flood(piece, 1990)}`],
    [`${flood(piece, 200_000)}2`, `\\boxed{${flood(piece, 200_000)}`],
  ]);
  expect(await disagreements(pairs)).toEqual([]);
});
