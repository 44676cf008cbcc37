/** Turns a numeral, or arithmetic on numerals, into a double. */

import { unitAfter } from "./extract/labels.js";
import { attempt, giveUp, MAX_ANSWER_LENGTH, newBudget } from "./limits.js";
import { isReal, toDouble } from "./numbers/scalar.js";
import { parseExpression } from "./syntax/expression.js";
import { isCurrency } from "./syntax/symbols.js";
import { tokenize } from "./syntax/tokens.js";
import { nestTokens } from "./syntax/trees.js";
import { sampleExpression } from "./values/evaluate.js";

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/** The form in which `finalAnswer` keeps a unit that it finds in prose. */
const TYPESET_UNIT = / \\text\{ ([^{}]+)\}$/;

/** The value of a text, or NaN if it has none. The result is never infinite. */
export function toNumber(text: string): number {
  if (text.length > MAX_ANSWER_LENGTH) return NaN;
  const value = DECIMAL.test(text) ? Number(text) : attempt(() => calculate(text));
  return value !== undefined && Number.isFinite(value) ? value : NaN;
}

function withoutKnownUnit(typeset: string, words: string): string {
  return unitAfter(words, 0) === words ? "" : typeset;
}

/** The arithmetic is exact and is rounded once, so `0.1 + 0.2` is 0.3. */
function calculate(text: string): number {
  const tokens = tokenize(text.replace(TYPESET_UNIT, withoutKnownUnit)).filter(
    (token) => !isCurrency(token),
  );
  const named = tokens.some((token) => token.kind === "letter" && token.text !== "π");
  if (named || !/\d/.test(text)) giveUp();
  const [value] = sampleExpression(parseExpression(nestTokens(tokens)), newBudget());
  return value && isReal(value) ? toDouble(value) : giveUp();
}
