/** Picks an answer out of text that does not mark one. */

import { MAX_ANSWER_LENGTH } from "../limits.js";
import { UNITS, wordSet } from "../vocabulary.js";
import { cleanFormula, withoutDelimiters } from "./cleanup.js";
import { findFormulas, opensWithFormula, type Span } from "./formulas.js";
import { labelAfter, labelledSeparator, NAMED_VALUES, unitAfter } from "./labels.js";
import { openingModifier } from "./modifiers.js";
import { isTruncatedEnding, isStatedResult, SENTENCE_END } from "./statements.js";

const DIGITS = "0123456789";
const SIGNS = `${DIGITS}\\=+-π∞`;

/**
 * The characters that each pass of the backward search looks for: eight passes for any sign of
 * math, then eight for digits only.
 */
const ANCHORS = [...Array<string>(8).fill(SIGNS), ...Array<string>(8).fill(DIGITS)];

const CONNECTIVES = wordSet("and or to of by for in");

/** One to four words, or single words with commas between. */
const PHRASE = /^[A-Za-z-]+(?:(?: [A-Za-z-]+){0,3}|(?:, (?:and )?[A-Za-z-]+){1,12})\.?$/;

const DATE = /^(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?(?:st|[nr]d|th)?$/;

const VALUE_COMMAND =
  /\\(?:.?frac|sqrt|pi|infty|emptyset|varnothing|mathbb|sin|cos|tan|cot|sec|csc|ln|log|[lg]e)/;

const CONTINUATION_GAP = /^[ ,$\\()]*(?:to|of|maybe|perhaps|possibly|over|root)[ $\\(]*$/;

/** Words that make one value of the formulas on either side. */
const ARITHMETIC_GAP =
  /^[ $\\()]*(?:times|(?:divided|multiplied) by|out of|(?:more|less) than|(?:raised )?to the(?: power(?: of)?)?)[ $\\(]*$/;

const CLAUSE_OPENER = /\b(?:for|when|if|at|with|since|after|in|step)[\s$\\(]*$/i;

const PREPOSITION_GAP =
  /^(?:[$*]|\\\))*(?: [a-z]+){0,3} (?:for|in|over|after|during|within|across)(?: the| all)? $/;

const RESULT_BEFORE = /(?:\b(?:is|was|be)|=|>>)[ $*\\(]*-?[\d.,/]+%?$/;

const DURATION = /^(?:minute|hour|day|week|month|year)s?$/;

/** A number after an equals sign, or after a word that stands for one. */
const COMPUTED_NUMBER = /(?<=(?:[=>]|\b(?:is|equals|gives|get)) ?\$?)\d+/g;

/** How far before a sentence its numbers are searched for as results of calculations. */
const MAX_WORKING_LENGTH = 400;

/** The words between a formula and the range of its variable, such as "for all". */
const QUANTIFIER_GAP =
  /^[ ,$\\()]*(?:for (?:all|every|any|each|some)(?: [a-z-]+){0,3}|where)[ $\\(]*$/;

/** Returns the text if it is only an answer: formulas and perhaps a unit, or a few words. */
export function bareAnswer(text: string): string | undefined {
  if (text.length > MAX_ANSWER_LENGTH) return /^-?\d+$/.test(text) ? text : undefined;
  const bare = withoutDelimiters(text);
  if (/^-?\d+$/.test(bare) || DATE.test(bare)) return bare;
  if (NAMED_VALUES.exec(bare)?.[0] === bare) return bare;
  if (PHRASE.test(bare)) return /^I [a-z]/.test(bare) ? undefined : bare;
  const from = openingModifier(bare) || (bare.startsWith("$") ? 1 : 0);
  const spans = opensWithFormula(bare.slice(from)) ? findFormulas(bare) : [];
  if (spans[0]?.start !== from) return undefined;
  const unit = bare.slice(spans.at(-1)!.end);
  const isUnit = !SENTENCE_END.test(unit.replace(/^ ?!/, "")) && wordsOf(unit).length <= 4;
  const isOne = spans.slice(1).every((span, index) => areOneAnswer(bare, spans[index]!, span));
  return isUnit && isOne && !isTruncatedEnding(unit.slice(-40)) ? bare : undefined;
}

function areOneAnswer(text: string, first: Span, second: Span): boolean {
  const gap = text.slice(first.end, second.start);
  if (QUANTIFIER_GAP.test(gap) || labelledSeparator(text, first, second) !== undefined) return true;
  if (SENTENCE_END.test(gap.replace(/,\s+/, "")) || gap.includes("<")) return false;
  return wordsOf(gap).every((word) => CONNECTIVES.has(word) || UNITS.has(word));
}

function wordsOf(text: string): string[] {
  return text.replace(/\\[A-Za-z]+/g, " ").match(/[A-Za-z]+/g) ?? [];
}

/** The last formula or list of formulas, if the text states it as a result, or else "". */
export function lastFormula(text: string): string {
  let limit = text.length;
  for (const characters of ANCHORS) {
    const anchor = lastOf(characters, text, limit);
    if (anchor < 0) break;
    const { start, end, cut } = windowAround(text, anchor);
    const window = text.slice(start, end);
    const spans = findFormulas(window).filter((span) => containsValue(window, span));
    const last = lastFormulaList(
      window,
      spans,
      text.slice(Math.max(start - MAX_WORKING_LENGTH, 0), start),
    );
    if (last) {
      const isResult = isStatedResult(text, { start: start + last.start, end: start + last.end });
      return isResult && !(cut && last.start === 0) ? cleanFormula(window, last) : "";
    }
    limit = start;
  }
  return "";
}

function lastOf(characters: string, text: string, limit: number): number {
  let at = limit - 1;
  while (at >= 0 && !characters.includes(text[at]!)) at--;
  return at;
}

/** The bounds of the sentence around a position, and whether its start was cut off. */
function windowAround(text: string, at: number): Span & { cut: boolean } {
  const earliest = Math.max(at - MAX_ANSWER_LENGTH, 0);
  const lead = text.slice(earliest, at);
  const sentence = Math.max(lead.lastIndexOf("\n\n"), lead.lastIndexOf(". "));
  const end = Math.min(at + MAX_ANSWER_LENGTH / 10, text.length);
  return { start: earliest + Math.max(sentence, 0), end, cut: sentence < 0 && earliest > 0 };
}

/**
 * Whether a formula has a value in it. A lone name such as `x`, `a_1`, `f(x)` or `\triangle ABC`
 * does not.
 */
export function containsValue(text: string, { start, end }: Span): boolean {
  const formula = text.slice(start, end).replace(/_\{?\d\}?/g, "");
  return /[\dπ∞½¼¾|]|[\w)}] ?[-+=<>/] ?[\w(\\]/.test(formula) || VALUE_COMMAND.test(formula);
}

/**
 * The last formula, joined to those before it by "and", "or" and the commas of a list. `working` is
 * the part of the reply that precedes `text`.
 */
export function lastFormulaList(
  text: string,
  formulas: readonly Span[],
  working = "",
): Span | undefined {
  const spans = formulas.filter((span, index) => {
    const previous = formulas[index - 1];
    return (
      !previous ||
      !(isVariableRange(text, previous, span) || qualifiesResult(text, previous, span, working))
    );
  });
  const last = spans.at(-1);
  if (last === undefined) return undefined;
  let index = spans.length - 1;
  const joins = (first: Span, second: Span): boolean =>
    areListed(text, first, second) ||
    (second !== last && labelledSeparator(text, first, second) !== undefined);
  while (index > 0 && joins(spans[index - 1]!, spans[index]!)) index--;
  const first = spans[index]!;
  return commaEndsClause(text, first, last) ? last : { start: first.start, end: last.end };
}

/** Whether `span` is a variable's range, as `x > 0` is in "f(x) = 1 for all x > 0". */
function isVariableRange(text: string, previous: Span, span: Span): boolean {
  if (!QUANTIFIER_GAP.test(text.slice(previous.end, span.start))) return false;
  const hasEquals = ({ start, end }: Span): boolean => text.slice(start, end).includes("=");
  return hasEquals(previous) && !hasEquals(span) && /[A-Za-z]/.test(text[span.start]!);
}

/**
 * Whether `span` only qualifies the result before it, as the 8 does in "the total is 40 hours for
 * 8 weeks". In "she earns $40 in 8 weeks" it does too, unless the working has calculated the 8.
 */
function qualifiesResult(text: string, previous: Span, span: Span, working: string): boolean {
  if (!PREPOSITION_GAP.test(text.slice(previous.end, span.start))) return false;
  const digits = text.slice(span.start, span.end);
  if (!/^\d+$/.test(digits) || labelAfter(text, span.end) === "") return false;
  if (RESULT_BEFORE.test(text.slice(Math.max(previous.start - 8, 0), previous.end))) return true;
  if (!DURATION.test(unitAfter(text, span.end))) return false;
  const computed: string[] = (working + text.slice(0, span.start)).match(COMPUTED_NUMBER) ?? [];
  return !computed.includes(digits);
}

/**
 * Whether the comma between two formulas ends a clause, as in "for $n = 3$, $x = 5$". The comma in
 * "with $3, 5$" is part of a list.
 */
function commaEndsClause(text: string, first: Span, last: Span): boolean {
  const opener = CLAUSE_OPENER.exec(text.slice(Math.max(first.start - 24, 0), first.start));
  const between = text.slice(first.end, last.start);
  if (opener === null || /and|or/.test(between)) return false;
  return !/[$(]/.test(opener[0]) || /\$|\\\)/.test(between);
}

/** The first formula, joined to the formulas that continue it: "5 to 6" does not state 5. */
export function firstFormulaList(text: string, spans: readonly Span[]): Span {
  const goesOn = (first: Span, second: Span): boolean =>
    areListed(text, first, second) ||
    labelledSeparator(text, first, second) !== undefined ||
    CONTINUATION_GAP.test(text.slice(first.end, second.start));
  let last = 0;
  while (last + 1 < spans.length && goesOn(spans[last]!, spans[last + 1]!)) last++;
  return { start: spans[0]!.start, end: spans[last]!.end };
}

/**
 * Whether two formulas are items of one list. An "or" may come with a few more words, so that "5,
 * or maybe 6" is neither 5 nor 6.
 */
function areListed(text: string, first: Span, second: Span): boolean {
  const gap = text.slice(first.end, second.start);
  const words = wordsOf(gap.toLowerCase());
  if (words.includes("or")) return words.length <= 4;
  if (ARITHMETIC_GAP.test(gap)) return true;
  if (SENTENCE_END.test(gap) || text.startsWith("not", second.start)) return false;
  // A comma alone may end a clause, as in "after selling 3 pens, 12 pens remain".
  if (/^ |and/.test(labelledSeparator(text, first, second) ?? "")) return true;
  return words.length === 0 ? /[,;]/.test(gap) : words.length <= 2 && words.at(-1) === "and";
}
