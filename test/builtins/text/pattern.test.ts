import { describe, expect, test } from "vitest";
import { compilePattern } from "../../../src/builtins/regex/pattern.js";

const raw = String.raw;

test.each([
  ["a dot matches a line break", "<a>(.*?)</a>", "<a>1\n</a><a>2</a>", ["1\n", "2"]],
  ["the end is not before a last line break", "a$", "a\n", []],
  ["lines can be anchored", "(?im)^b$", "a\nB\nc", ["B"]],
  ["the first alternative wins", "a|ab", "ab", ["a"]],
  ["matches do not overlap", "aa", "aaaaa", ["aa", "aa"]],
  ["empty matches are skipped", raw`\d*`, "a12b3", ["12", "3"]],
  ["a group that took no part is empty", "(a)|b", "ab", ["a", ""]],
  ["a group that is never tried is empty", "(a){0}b", "b", [""]],
  ["a repeated group gives its last turn", "([ab])+", "aab", ["b"]],
  ["a pair is one character", ".", "a😀", ["a", "😀"]],
  ["a lone surrogate is one character", ".", "\ude00\ud83d", ["\ude00", "\ud83d"]],
  ["half of a pair is not found", raw`\x{d83d}|\x{de00}`, "😀", []],
  ["case is folded as in Unicode", "(?i)k", "kK\u212a", ["k", "K", "\u212a"]],
  ["classes and boundaries are ASCII", raw`\b\w+`, "café", ["caf"]],
  [
    "numbered steps",
    raw`(?im)^\s*\d+\.\s|\bstep\s*\d`,
    "1. a\nStep 2, misstep 3",
    ["1. ", "Step 2"],
  ],
])("%s", (_, source, text, found) => {
  const pattern = compilePattern(source);

  expect(pattern.findAll(text)).toEqual(found);
  expect(pattern.count(text)).toBe(found.length);
  expect(pattern.extract(text)).toBe(found.at(-1) ?? "");
});

test("only matches counts an empty match", () => {
  const pattern = compilePattern("x*");

  expect(pattern.matches("")).toBe(true);
  expect(pattern.count("ab")).toBe(0);
  expect(pattern.replace("ab", "-")).toBe("ab");
});

test("the replacement is literal", () => {
  expect(compilePattern(raw`(\d+)`).replace("a1b", raw`$0\1$&`)).toBe(raw`a$0\1$&b`);
});

test("recent patterns are kept, and old ones dropped", () => {
  const first = compilePattern("kept");
  expect(compilePattern("kept")).toBe(first);

  for (let each = 0; each < 100; each++) compilePattern(`other${each}`);
  expect(compilePattern("kept")).not.toBe(first);
  expect(first.matches("kept")).toBe(true);
});

describe("texts that a quadratic matcher would not finish", () => {
  const many = 2_200_000;

  test("nested repeats", () => {
    expect(compilePattern("(a+)+$").matches(`${"a".repeat(many)}b`)).toBe(false);
  });

  test("a preferred alternative that fails at the very end", () => {
    const replaced = compilePattern("a*b|a").replace("a".repeat(many), "x");
    expect(replaced === "x".repeat(many)).toBe(true);
  });

  test("tags that never close", () => {
    expect(compilePattern("<a>.*?</a>|<").count("<a>".repeat(many))).toBe(many);
  });
});
