/** Finds modifiers, the words that change a formula's value, as in "twice 5" and "5 or more". */

import type { Span } from "./formulas.js";

/** The most characters beside a formula that are searched for modifiers. */
const MAX_MODIFIER_DISTANCE = 48;

/** These phrases change a value wherever they stand. */
const OPERATORS = [
  "(?:square|cube) root(?: of)?|twice|thrice|double|triple|half",
  "(?:root|square|cube|reciprocal|inverse|opposite|negative|multiple|factorial) of",
  "(?:log|logarithm|sine|cosine|tangent|half|third|quarter) of",
  "(?:not? )?[a-z]+ than(?: or equal to)?",
  "not (?:equal to|exactly|quite)|anything but|except",
].join("|");

/**
 * These phrases change a value only where they open an answer. "She needs at least 5 buses" is 5.
 */
const BOUNDS = "at least|at most|up to|over|under|above|below|beyond|almost|nearly";

const GAP = String.raw`(?:[ $*]|\\\()+`;

const OPERATOR_BEFORE = new RegExp(String.raw`\b(?:${OPERATORS})${GAP}$`, "i");

const OPENING = new RegExp(`^(?:the |an? |just )?(?:${OPERATORS}|${BOUNDS})${GAP}`, "i");

const RANGE_AFTER =
  /^(?:[ $*]|\\\))+(?:or (?:more|less|fewer|greater|higher|lower|above|below)|at (?:least|most))(?=[*$]*(?:[.,\n]|$))/;

/** The length of the modifier that a text opens with, or 0. */
export function openingModifier(text: string): number {
  return OPENING.exec(text.slice(0, MAX_MODIFIER_DISTANCE))?.[0].length ?? 0;
}

/** Extends a span over its modifiers. "Half of 10 = 5" has none, since it states its result. */
export function withModifiers(text: string, { start, end }: Span): Span {
  const before = text.slice(Math.max(start - MAX_MODIFIER_DISTANCE, 0), start);
  const isWorkedOut = text.slice(start, end).includes("=");
  const lead = isWorkedOut ? "" : (OPERATOR_BEFORE.exec(before)?.[0] ?? "");
  const tail = RANGE_AFTER.exec(text.slice(end, end + MAX_MODIFIER_DISTANCE))?.[0] ?? "";
  return { start: start - lead.length, end: end + tail.length };
}
