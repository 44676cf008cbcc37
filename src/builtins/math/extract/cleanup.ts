/** Removes the delimiters and working of a formula from prose, and keeps its unit or labels. */

import { attempt, newBudget } from "../limits.js";
import { tokenize } from "../syntax/tokens.js";
import { nestTokens, split } from "../syntax/trees.js";
import { hasFalseStep } from "../values/calculations.js";
import type { Span } from "./formulas.js";
import { labelAfter, unitAfter } from "./labels.js";
import { withModifiers } from "./modifiers.js";

/** The delimiters of formulas. `\$` and `\\` are matched only so that they are kept. */
const DELIMITERS = /(\\[\\$])|\\[()[\]]|\$/g;

/** Arithmetic up to its last `=`, or a leading `≈` whose left side was a word. */
const CALCULATION = /^(?:[-+*/×÷^=\d\s.,()%]|\\times|\\cdot|\\div)*=|^(?:≈|\\approx)/;

const WHOLE_DIVISION = /^(\d{1,7}) ?(?:[/÷]|\\div) ?(\d{1,7}) ?= ?(\d{1,7})$/;

/** Text after which a formula is a whole statement. */
const OPENS_STATEMENT =
  /(?:^|[.,:;\n]|\b(?:is|are|was|be|so|thus|therefore|hence|then|that|gets?|gives|has|have|had))(?:[\s$*]|\\[([])*$/i;

/**
 * Text that may be the first part of a calculation, as in "half of 10 = 5" or "3 boxes * 4 = 12".
 */
const OPENS_CALCULATION = /\d|(?:\b(?:of|times|by|than|and|from|twice|half|double)|\*)[\s$\\(]*$/i;

/** Words that present the next formula as an equation, and not as the value of its left side. */
const NAMES_EQUATION =
  /\b(?:equation|identity|circle|ellipse|hyperbola|parabola|curve|line|plane|sphere)(?: is)?:?(?:[\s$]|\\[([])*$/;

/** Bold that ends or begins in the middle of a list. */
const INNER_BOLD = /(?<=\d)\*\*(?=,? [a-z])|(?<=[a-z,] )\*\*(?=\d)/g;

/** An amount after a dollar sign that no second dollar sign closes. */
const PRICE = /^-?\$\d[\d.,]*(?: [a-z]+)*\.?$/;

/** Removes the delimiters of formulas, bold, and a final full stop. */
export function withoutDelimiters(text: string): string {
  const plain = PRICE.test(text) ? text : text.replace(DELIMITERS, "$1").trim();
  const stopped = /[^.]\.$/.test(plain) && !/(?:\\right|[ap]\.m)\.$/.test(plain);
  const sentence = stopped ? plain.slice(0, -1) : plain;
  const bold = sentence.startsWith("**") && sentence.endsWith("**");
  return (bold ? sentence.slice(2, -2) : sentence).trim();
}

/** The answer that a formula in prose gives, with its modifiers and its unit or label. */
export function cleanFormula(text: string, span: Span): string {
  const { start, end } = withModifiers(text, span);
  const lead = text.slice(Math.max(start - 40, 0), start);
  const source = text.slice(start, end);
  const formula = balancedFormula(withoutDelimiters(source.replace(INNER_BOLD, "")));
  const result = roundedCount(formula, text, end) ?? resultOf(formula, lead);
  if (NAMES_EQUATION.test(lead) && /^[^=]+[-+][^=]+= ?\d+$/.test(result)) {
    return `\\text{equation: } ${result}`;
  }
  if (/[A-Za-z],? \d[\d.,/]*%?$/.test(result) && /[\d%] [A-Za-z]{2}/.test(result)) {
    return result + labelAfter(text, end);
  }
  const unit = /(?:[\d}]|illion)$/.test(result) ? unitAfter(text, end) : "";
  if (unit !== "") return `${result} \\text{ ${unit}}`;
  const isPrice =
    /^\d[\d.,]*$/.test(result) &&
    /(?:^|[^$])\$$/.test((lead + source).slice(0, -result.length)) &&
    !/^[ .,]?\$/.test(text.slice(end, end + 2));
  return isPrice ? `$${result}` : result;
}

/** Gives 4 for "10/3 = 4 buses": a quotient that counts things may be rounded down or up. */
function roundedCount(formula: string, text: string, end: number): string | undefined {
  const [, dividend, divisor, count] = WHOLE_DIVISION.exec(formula) ?? [];
  if (count === undefined || labelAfter(text, end) === "") return undefined;
  const remainder = Number(dividend) - Number(count) * Number(divisor);
  return Math.abs(remainder) < Number(divisor) ? count : undefined;
}

/** Gives 12 for `3 * 4 = 12`. A false calculation stays whole, so that it equals no number. */
function resultOf(formula: string, lead: string): string {
  if (formula.includes("=") && isFalseCalculation(formula)) {
    return isWholeCalculation(formula, lead)
      ? formula
      : formula.slice(formula.lastIndexOf("=") + 1).trim();
  }
  const result = formula.replace(CALCULATION, "").trim();
  return /^[A-Za-z]$/.test(result) ? formula : result;
}

/**
 * Whether the formula is the whole calculation. In "day 2 = 14" the calculation begins with a word.
 */
function isWholeCalculation(formula: string, lead: string): boolean {
  if (/^[^\d]*=/.test(formula)) return true;
  if (/^[-+] /.test(formula)) return false;
  return (
    OPENS_STATEMENT.test(lead) || !(/^[\d.,]+ ?=/.test(formula) || OPENS_CALCULATION.test(lead))
  );
}

function isFalseCalculation(formula: string): boolean {
  return (
    attempt(() => hasFalseStep(split(nestTokens(tokenize(formula)), ["="]), newBudget())) ?? false
  );
}

/** Removes a trailing operator, and a bracket whose partner lies outside the formula. */
function balancedFormula(formula: string): string {
  let end = formula.length;
  while (end > 0 && " ([-+*/=:,;_'".includes(formula[end - 1]!)) end--;
  const trimmed = formula.slice(0, end);
  if (trimmed.endsWith("}") && !trimmed.includes("{")) return trimmed.slice(0, -1).trim();
  const excess = trimmed.split(/[([]/).length - trimmed.split(/[)\]]/).length;
  if (excess > 0 && trimmed.startsWith("(")) return trimmed.slice(1);
  if (excess > 0 && trimmed.includes(" (")) return trimmed.slice(0, trimmed.lastIndexOf(" ("));
  return excess < 0 && trimmed.endsWith(")") ? trimmed.slice(0, -1) : trimmed;
}
