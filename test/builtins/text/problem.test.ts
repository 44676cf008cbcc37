import { expect, test } from "vitest";
import { patternProblem } from "../../../src/builtins/regex/syntax.js";

const raw = String.raw;

test.each([
  "",
  raw`(?im)^\s*\d+\.\s|\bstep\s*\d`,
  raw`(?P<name>\pL{1,100})\p{Greek}[[:alpha:]]\z`,
  raw`\Q\p{Emoji}(?=\E`,
  raw`\\p{Emoji}`,
  ".{1000}",
])("accepts %s", (source) => {
  expect(patternProblem(source)).toBeUndefined();
});

test("accepts a list of two thousand words", () => {
  const list = Array.from({ length: 2000 }, (_, each) => (each * 7919).toString(36));
  expect(patternProblem(list.join("|"))).toBeUndefined();
});

test.each([
  ["a(?=b)", "RE2 has no look-ahead"],
  ["a(?!b)", "RE2 has no look-ahead"],
  ["(?<=a)b", "RE2 has no look-behind"],
  ["(?<!<a>)b", "RE2 has no look-behind"],
  [raw`(a)\1`, "RE2 has no back-references"],
  ["(?>a)", "RE2 has no atomic groups"],
  ["a++", "RE2 has no possessive repeats"],
  [raw`a\Z`, "RE2 writes the end of the text as `\\z`, not `\\Z`"],
  [raw`\p{Emoji}`, "RE2 has no Unicode class `\\p{Emoji}`"],
  [raw`[\P{^Cn}]`, "RE2 has no Unicode class `\\P{^Cn}`"],
  [raw`\p{Klingon}`, "RE2 has no Unicode class `\\p{Klingon}`"],
  [raw`\pL(`, "missing closing ) in `\\pL(`"],
  ["(a\nb", "missing closing ) in `(a…`"],
  ["[b-a]", "invalid character class range in `b-a`"],
  ["*a", "missing argument to repetition operator in `*`"],
  ["a\\", "trailing backslash at end of expression"],
  ["\ud83d", "the pattern holds half of a surrogate pair"],
])("explains %j", (source, problem) => {
  expect(patternProblem(source)).toBe(problem);
});

test("refuses nested repeats that multiply past 1000", () => {
  expect(patternProblem("(((a{100}){100}){100})")).toMatch(/multiply to at most 1000/);
});

test.each([
  ["a long source", "a".repeat(20_001)],
  ["a long repeat", `(${"a".repeat(1000)}){1000}`],
  ["a repeat that re2js itself refuses", `(${"a".repeat(2000)}){1000}`],
  ["a class too large for RE2 to repeat", raw`\pL{450}`],
])("refuses %s", (_, source) => {
  expect(patternProblem(source)).toMatch(/too large: the limit is 20000/);
});

test("refuses to fold the case of very many wide ranges", () => {
  const ranges = "[b-\u{10000}]".repeat(101);
  expect(patternProblem(ranges)).toBeUndefined();
  expect(patternProblem(`(?i)${ranges}`)).toMatch(/the limit is 100/);
});
