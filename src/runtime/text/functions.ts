/** The text built-ins, by the names that recipes call them. */

import type { TextFunction } from "../../compiler/text-functions.js";
import { boxed, finalAnswer, mathEqual, toNumber } from "../math/index.js";
import { compilePattern } from "./pattern.js";
import { chars, contains, lower, overlap, repetition, trim, words } from "./words.js";

type Implementation = (...operands: never[]) => number | boolean | string | readonly string[];

export const IMPLEMENTATIONS: Readonly<Record<TextFunction, Implementation>> = {
  contains,
  matches: (text: string, pattern: string) => compilePattern(pattern).matches(text),
  count_matches: (text: string, pattern: string) => compilePattern(pattern).count(text),
  extract: (text: string, pattern: string) => compilePattern(pattern).extract(text),
  find_all: (text: string, pattern: string) => compilePattern(pattern).findAll(text),
  replace: (text: string, pattern: string, replacement: string) =>
    compilePattern(pattern).replace(text, replacement),
  size: (list: readonly string[]) => list.length,
  overlap,
  to_number: toNumber,
  chars,
  words,
  lower,
  trim,
  repetition,
  boxed,
  final_answer: finalAnswer,
  math_equal: mathEqual,
};
