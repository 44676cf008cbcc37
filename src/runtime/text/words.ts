/**
 * The text built-ins that take no pattern. All are linear in their input.
 * A lone surrogate counts as a code point of its own.
 */

import { numberRuns, numberTexts } from "./numbering.js";
import { hasSubstring } from "./substring.js";
import { isPairAt, isSpace } from "./unicode.js";

const HIGH_SURROGATE = /[\ud800-\udbff]/;

/** Whether `part` occurs. An empty one never does. */
export function contains(text: string, part: string): boolean {
  return part !== "" && hasSubstring(text, part);
}

/** The number of code points. */
export function chars(text: string): number {
  const first = text.search(HIGH_SURROGATE);
  if (first < 0) return text.length;

  let pairs = 0;
  for (let at = first; at < text.length - 1; at++) {
    if (isPairAt(text, at)) pairs++;
  }
  return text.length - pairs;
}

/** The number of runs of non-space. */
export function words(text: string): number {
  let count = 0;
  let wasInWord = 0;

  for (let at = 0; at < text.length; at++) {
    const inWord = isSpace(text.charCodeAt(at)) ? 0 : 1;
    count += inWord & ~wasInWord;
    wasInWord = inWord;
  }
  return count;
}

/** Unicode's full lower-casing, the same in every locale. */
export function lower(text: string): string {
  return text.toLowerCase();
}

export function trim(text: string): string {
  let start = 0;
  let end = text.length;

  while (start < end && isSpace(text.charCodeAt(start))) start++;
  while (start < end && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/**
 * The share of lower-cased word n-grams that repeat an earlier one.
 * NaN unless `n` is a whole number of at least 1. Takes log2(n) passes.
 */
export function repetition(text: string, n: number): number {
  if (!Number.isInteger(n) || n < 1) return NaN;

  const list = splitWords(lower(text));
  if (list.length <= n) return 0;

  const grams = numberRuns(numberTexts(list), n);
  return 1 - grams.distinct / grams.numbers.length;
}

/** How many items two lists share, repeats counted. */
export function overlap(a: readonly string[], b: readonly string[]): number {
  const { numbers, distinct } = numberTexts(a.concat(b));
  const unpaired = new Int32Array(distinct);
  for (let at = 0; at < a.length; at++) unpaired[numbers[at]!]!++;

  let shared = 0;
  for (let at = a.length; at < numbers.length; at++) {
    if (unpaired[numbers[at]!]!-- > 0) shared++;
  }
  return shared;
}

function splitWords(text: string): string[] {
  const list: string[] = [];
  let start = 0;

  for (let at = 0; at <= text.length; at++) {
    if (at < text.length && !isSpace(text.charCodeAt(at))) continue;
    if (at > start) list.push(text.slice(start, at));
    start = at + 1;
  }
  return list;
}
