/** The text built-ins, by the names that recipes call them. */

import type { TextFunction } from "../../compiler/text-functions.js";
import { refuse } from "../../parser/diagnostic.js";
import { counted } from "../../parser/wording.js";
import { boxed, finalAnswer, mathEqual, toNumber } from "../math/index.js";
import { compilePattern } from "./pattern.js";
import { chars, contains, lower, overlap, repetition, trim, words } from "./words.js";

type Implementation = (...operands: never[]) => number | boolean | string | readonly string[];

/** Replacements inside replacements grow exponentially, so a result may not grow past this. */
const LONGEST_RESULT = 2 ** 24;

function replace(text: string, source: string, replacement: string): string {
  const pattern = compilePattern(source);
  const room = Math.max(LONGEST_RESULT - text.length, 0);
  const growth = replacement.length - 1;
  if (growth * text.length > room && growth * pattern.count(text) > room) {
    refuse(
      "limit",
      `\`replace\` would make a text of more than ${counted(LONGEST_RESULT, "character")}`,
    );
  }
  return pattern.replace(text, replacement);
}

export const IMPLEMENTATIONS: Readonly<Record<TextFunction, Implementation>> = {
  contains,
  matches: (text: string, pattern: string) => compilePattern(pattern).matches(text),
  count_matches: (text: string, pattern: string) => compilePattern(pattern).count(text),
  extract: (text: string, pattern: string) => compilePattern(pattern).extract(text),
  find_all: (text: string, pattern: string) => compilePattern(pattern).findAll(text),
  replace,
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
