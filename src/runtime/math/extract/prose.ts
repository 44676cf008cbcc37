/** Picks an answer out of text that does not mark one. */

import { MAX_CHARACTERS } from "../limits.js";
import { UNITS, wordSet } from "../vocabulary.js";
import { findFormulas, type Span } from "./formulas.js";
import { tidy, withoutDelimiters } from "./tidy.js";

/** How many stretches of a long text are searched for a formula. */
const MAX_WINDOWS = 8;

/** Every formula that is more than a letter has one of these. */
const ANCHORS = "0123456789\\=+π∞";

const CONNECTIVES = wordSet("and or to of by for in");

/** One to four words, or single words with commas between. */
const PHRASE = /^[A-Za-z-]+(?:(?: [A-Za-z-]+){0,3}|(?:, (?:and )?[A-Za-z-]+){1,12})\.?$/;

export const SENTENCE_END = /[.?!](?:[\s$*]|\\[)\]]|$)|\n/;

/** The text itself if it is only an answer: formulas and perhaps a unit, or a few words. */
export function bareAnswer(text: string): string | undefined {
  if (text.length > MAX_CHARACTERS) return /^-?\d+$/.test(text) ? text : undefined;
  const bare = withoutDelimiters(text);
  if (/^-?\d+!?$/.test(bare)) return bare;
  if (PHRASE.test(bare)) return /^I [a-z]/.test(bare) ? undefined : bare;
  const spans = findFormulas(bare);
  if (spans.length === 0 || spans[0]!.start > 0) return undefined;
  const gaps = spans.slice(1).map((span, index) => bare.slice(spans[index]!.end, span.start));
  const unit = bare.slice(spans.at(-1)!.end);
  const isUnit = !SENTENCE_END.test(unit.replace(/^!/, "")) && wordsOf(unit).length <= 4;
  return isUnit && gaps.every(isInsideAnswer) ? bare : undefined;
}

function isInsideAnswer(gap: string): boolean {
  if (SENTENCE_END.test(gap.replace(/,\s+/, "")) || gap.includes("<")) return false;
  return wordsOf(gap).every((word) => CONNECTIVES.has(word) || UNITS.has(word));
}

function wordsOf(text: string): string[] {
  return text.replace(/\\[A-Za-z]+/g, " ").match(/[A-Za-z]+/g) ?? [];
}

/** The last number or formula, with any that it is listed with, or "". */
export function lastFormula(text: string): string {
  let limit = text.length;
  for (let tries = 0; tries < MAX_WINDOWS; tries++) {
    const anchor = lastAnchor(text, limit);
    if (anchor < 0) break;
    const { start, end, cut } = windowAround(text, anchor);
    const window = text.slice(start, end);
    const spans = findFormulas(window).filter((span) => isSubstantial(window, span));
    const last = lastList(window, spans);
    if (last) return cut && last.start === 0 ? "" : tidy(window, last);
    limit = start;
  }
  return "";
}

function lastAnchor(text: string, limit: number): number {
  let at = limit - 1;
  while (at >= 0 && !ANCHORS.includes(text[at]!)) at--;
  return at;
}

/** The paragraph around a position, or as much of it as an answer can fill. */
function windowAround(text: string, at: number): Span & { cut: boolean } {
  const earliest = Math.max(at - MAX_CHARACTERS, 0);
  const paragraph = text.slice(earliest, at).lastIndexOf("\n\n");
  const end = Math.min(at + MAX_CHARACTERS / 10, text.length);
  return { start: earliest + Math.max(paragraph, 0), end, cut: paragraph < 0 && earliest > 0 };
}

/** A lone name such as `x`, `f(x)` or `\triangle ABC` is what a sentence is about. */
export function isSubstantial(text: string, { start, end }: Span): boolean {
  const formula = text.slice(start, end).replace(/[_^]\{?\d\}?$/, "^");
  return /[\dπ∞½¼¾]|[\w)] ?[-+=<>/] ?[\w(\\]|\\(?:.?frac|sqrt|pi|infty|emptyset|cot|tan|sin|cos)/.test(
    formula,
  );
}

/** The last of the spans, joined to those before it by "and", "or" and the commas of a list. */
export function lastList(text: string, spans: readonly Span[]): Span | undefined {
  const last = spans.at(-1);
  if (last === undefined) return undefined;
  let first = spans.length - 1;
  while (first > 0 && areListed(text, spans[first - 1]!, spans[first]!)) first--;
  const lead = text.slice(0, spans[first]!.start).slice(-24);
  const isClause = /\b(?:for|when|if|at|with|since|after|in|step)[\s$\\(]*$/i.test(lead);
  const isComma = !/and|or/.test(text.slice(spans[first]!.end, last.start));
  return isClause && isComma ? last : { start: spans[first]!.start, end: last.end };
}

/** The first of the spans, joined to those that are listed after it. */
export function firstList(text: string, spans: readonly Span[]): Span {
  let last = 0;
  while (last + 1 < spans.length && areListed(text, spans[last]!, spans[last + 1]!)) last++;
  return { start: spans[0]!.start, end: spans[last]!.end };
}

/** An "or" joins through a few more words, so that "5, or maybe 6" is neither 5 nor 6. */
function areListed(text: string, first: Span, second: Span): boolean {
  const gap = text.slice(first.end, second.start);
  const words = wordsOf(gap.toLowerCase());
  if (words.includes("or")) return words.length <= 4;
  if (SENTENCE_END.test(gap) || text.startsWith("not", second.start)) return false;
  return words.length === 0 ? /[,;]/.test(gap) : words.length <= 2 && words.at(-1) === "and";
}
