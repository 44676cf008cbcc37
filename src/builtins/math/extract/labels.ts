/** Finds the label of a number in prose: the unit of "5 cents", or the noun of "7 ducks". */

import { GRAMMAR_WORDS, UNITS } from "../vocabulary.js";
import type { Span } from "./formulas.js";

/** The most characters after a formula that are searched for its label. */
const MAX_LABEL_DISTANCE = 60;

const WORDS_AFTER = /^(?:[$*]|\\\))*(?: for)? ([A-Za-z]{2,})(?: ([A-Za-z]{2,}))?/;

const UNIT_AFTER =
  /^(?:[$*]|\\\))* ?((?:square |cubic |sq\.? )?([A-Za-z]{2,})(?:\^[23]|[²³]| squared| cubed)?(?:(?:\/| per )[a-z]+(?:\^2|²)?)?)/;

const OTHER_MONEY_AFTER =
  /^(?:[$*]|\\[) ,])*(?: ?\\text\{)? ?(cents?|penn(?:y|ies)|pence|euros?|yen|yuan|rupees?|pesos?|francs?)\b/;

const LIST_SEPARATOR = /^(?:,|,? and) (?:[$*]|\\\()*$/;

/**
 * These words make the quantity before them a remark and not an item of a list, as in "8 boxes, 12
 * pens each".
 */
const STARTS_REMARK = /^ (?:each|per|is|was)\b/;

const NAMED_VALUE = String.raw`(?!and )[A-Za-z]{2,}(?: [a-z]+)?(?::| =| has| gets) \\?\$?-?\d+(?:[./]\d+)?(?: (?!and )[a-z]+)?`;

/** Matches `ducks: 7, goats: 12` and `Ann has 5 and Bob has 7`. */
export const NAMED_VALUES = new RegExp(
  String.raw`^${NAMED_VALUE}(?:(?:[,;]|,? and) ${NAMED_VALUE})+(?=\.?(?:\n|$)|\. )`,
);

/** The label of the formula that ends at `end`, with a leading space, or "". */
export function labelAfter(text: string, end: number): string {
  return text.slice(end, labelEnd(text, end)).replace(/^[^ ]*/, "");
}

/** The index after the one or two nouns that follow a formula, or `end` if there are none. */
function labelEnd(text: string, end: number): number {
  const [words, first, second] = WORDS_AFTER.exec(text.slice(end, end + MAX_LABEL_DISTANCE)) ?? [];
  if (words === undefined || GRAMMAR_WORDS.has(first!)) return end;
  const excess = second !== undefined && GRAMMAR_WORDS.has(second) ? second.length + 1 : 0;
  return end + words.length - excess;
}

/** The separator between two formulas, if they are labelled items of one list. */
export function labelledSeparator(text: string, first: Span, second: Span): string | undefined {
  const end = labelEnd(text, first.end);
  const last = labelEnd(text, second.end);
  if (end === first.end || last === second.end) return undefined;
  if (STARTS_REMARK.test(text.slice(last, last + MAX_LABEL_DISTANCE))) return undefined;
  const separator = text.slice(end, second.start);
  if (LIST_SEPARATOR.test(separator)) return separator;
  // The parts of "2 hours 15 minutes" have only a space between them.
  if (!/^ \d$/.test(text.slice(end, second.start + 1))) return undefined;
  return unitAfter(text, first.end) && unitAfter(text, second.end) ? separator : undefined;
}

/** The unit of money other than dollars that follows a formula, or "". */
export function otherMoneyAfter(text: string, end: number): string {
  return OTHER_MONEY_AFTER.exec(text.slice(end, end + MAX_LABEL_DISTANCE))?.[1] ?? "";
}

/**
 * The known unit that follows a formula, or "". In prose, "in" and "second" are not read as units.
 */
export function unitAfter(text: string, end: number): string {
  const [, unit = "", name = ""] = UNIT_AFTER.exec(text.slice(end, end + MAX_LABEL_DISTANCE)) ?? [];
  return UNITS.has(name.toLowerCase()) && name !== "in" && name !== "second" ? unit : "";
}
