/** The words beside a formula that make it another value: "twice 5" and "5 or more" are not 5. */

import type { Span } from "./formulas.js";

/** How far from a formula its words are looked for. */
const REACH = 48;

/** These change a value wherever they stand. */
const OPERATORS = [
  "(?:square|cube) root(?: of)?|twice|thrice|double|triple|half",
  "(?:root|square|cube|reciprocal|inverse|opposite|negative|multiple|factorial) of",
  "(?:log|logarithm|sine|cosine|tangent|half|third|quarter) of",
  "(?:not? )?[a-z]+ than(?: or equal to)?",
  "not (?:equal to|exactly|quite)|anything but|except",
].join("|");

/** These do so only where they open an answer: "she needs at least 5 buses" states a minimum. */
const BOUNDS = "at least|at most|up to|over|under|above|below|beyond|almost|nearly";

const GAP = String.raw`(?:[ $*]|\\\()+`;

const OPERATOR_BEFORE = new RegExp(String.raw`\b(?:${OPERATORS})${GAP}$`, "i");

const OPENING = new RegExp(`^(?:the |an? |just )?(?:${OPERATORS}|${BOUNDS})${GAP}`, "i");

const RANGE_AFTER =
  /^(?:[ $*]|\\\))+(?:or (?:more|less|fewer|greater|higher|lower|above|below)|at (?:least|most))(?=[*$]*(?:[.,\n]|$))/;

/** The length of the modifier that a text opens with, or 0. */
export function openingModifier(text: string): number {
  return OPENING.exec(text.slice(0, REACH))?.[0].length ?? 0;
}

/** A formula with its modifiers. "Half of 10 = 5" has none, since it states its own result. */
export function withModifiers(text: string, { start, end }: Span): Span {
  const before = text.slice(Math.max(start - REACH, 0), start);
  const isWorkedOut = text.slice(start, end).includes("=");
  const lead = isWorkedOut ? "" : (OPERATOR_BEFORE.exec(before)?.[0] ?? "");
  const tail = RANGE_AFTER.exec(text.slice(end, end + REACH))?.[0] ?? "";
  return { start: start - lead.length, end: end + tail.length };
}
