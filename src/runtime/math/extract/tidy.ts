/** Trims what surrounds an answer, and changes nothing inside it. */

import type { Span } from "./formulas.js";
import { withModifiers } from "./modifiers.js";

/** `\$` and `\\` are matched only so that they are kept. */
const DELIMITERS = /(\\[\\$])|\\[()[\]]|\$/g;

/** Arithmetic up to its last `=`, or a sign whose left side was a word. */
const CALCULATION = /^(?:[-+*/×÷^=\d\s.,()%]|\\times|\\cdot|\\div)*=|^(?:≈|\\approx)/;

/** Without the marks that open and close a formula, bold, or a final full stop. */
export function withoutDelimiters(text: string): string {
  const plain = text.replace(DELIMITERS, "$1").trim();
  const stopped = /[^.]\.$/.test(plain) && !/(?:\\right|[ap]\.m)\.$/.test(plain);
  const sentence = stopped ? plain.slice(0, -1) : plain;
  const bold = sentence.startsWith("**") && sentence.endsWith("**");
  return (bold ? sentence.slice(2, -2) : sentence).trim();
}

/** A formula that was found in prose, with its modifiers. Of `3 * 4 = 12`, the result. */
export function tidy(text: string, span: Span): string {
  const { start, end } = withModifiers(text, span);
  const formula = balanced(withoutDelimiters(text.slice(start, end)));
  const result = formula.replace(CALCULATION, "").trim();
  return /^[A-Za-z]$/.test(result) ? formula : result;
}

/** Without a dangling operator, or a bracket whose partner is on the far side of a word. */
function balanced(formula: string): string {
  let end = formula.length;
  while (end > 0 && " ([-+*/=:,;_'".includes(formula[end - 1]!)) end--;
  const trimmed = formula.slice(0, end);
  const excess = trimmed.split(/[([]/).length - trimmed.split(/[)\]]/).length;
  if (excess > 0 && trimmed.startsWith("(")) return trimmed.slice(1);
  if (excess > 0 && trimmed.includes(" (")) return trimmed.slice(0, trimmed.lastIndexOf(" ("));
  return excess < 0 && trimmed.endsWith(")") ? trimmed.slice(0, -1) : trimmed;
}
