/** Reads one number or expression, with the percent sign, base or unit that follows it. */

import { attempt, type Budget } from "../limits.js";
import { parseExpression } from "../syntax/expression.js";
import { CURRENCIES, isCurrency } from "../syntax/symbols.js";
import { containsAny, leaves, rewrite, spell, type Tree, type Trees } from "../syntax/trees.js";
import { GRAMMAR_WORDS, QUALIFIERS } from "../vocabulary.js";
import { sampleExpression } from "./evaluate.js";
import { NO_UNIT, readUnit } from "./units.js";
import type { Infinite, Quantity, Text, Unit } from "./value.js";

/** A value's trees, and the unit that was removed from them. */
type Measured = readonly [value: Trees, unit: Unit];

const INFINITIES: ReadonlyMap<string, number> = new Map([
  ["∞", 1],
  ["+∞", 1],
  ["-∞", -1],
]);

export function readQuantity(priced: Trees, budget: Budget): Quantity | Infinite | Text {
  const [trees, currency] = withoutCurrency(priced);
  const [measured, { of, per }] = withoutBase(trees) ?? withoutDegrees(withoutWords(trees));
  const percent = endsInPercent(measured);
  const unit = { of: percent ? "%" : of || currency, per };
  const number = percent ? measured.slice(0, -1) : measured;
  const spelling = foldCase(number);
  const sign = INFINITIES.get(spelling);
  if (sign !== undefined) return { kind: "infinite", sign };
  const samples = attempt(() => sampleExpression(parseExpression(number), budget));
  if (samples === undefined) return { kind: "text", spelling: foldCase(trees) };
  return { kind: "quantity", samples, spelling, percent, unit, labels: labelsIn(trees) };
}

export function labelsIn(trees: Trees): string[] {
  const words = leaves(trees).filter(({ kind }) => kind === "word");
  return words.map(({ text }) => text).filter((word) => !GRAMMAR_WORDS.has(word));
}

/**
 * Spells trees with words and the choices A to E in lower case. Variables keep their case, since
 * `r` is not `R`.
 */
function foldCase(trees: Trees): string {
  const spelling = spell(trees);
  return /^(?:[A-E]|[A-Za-z]{2,})$/.test(spelling) ? spelling.toLowerCase() : spelling;
}

function withoutCurrency(trees: Trees): readonly [value: Trees, currency: string] {
  const sign = leaves(trees).find(isCurrency);
  if (sign === undefined) return [trees, ""];
  const value = rewrite(trees, (token) => (token.text === sign.text ? [] : [token]));
  return [value, CURRENCIES.get(sign.text)!];
}

/** `204_5` is the digits 204 in the unit "base 5", and `9 \pmod{11}` is 9 in "mod 11". */
function withoutBase(trees: Trees): Measured | undefined {
  const last = trees.at(-1);
  if (last?.kind === "group" && last.items[0]?.text === "\\mod") {
    return [trees.slice(0, -1), { of: `mod ${spell(last.items.slice(1))}`, per: "" }];
  }
  const [value, mark] = [trees.slice(0, -2), trees.at(-2)?.text];
  if (mark === "\\mod") return [value, { of: `mod ${spell([last!])}`, per: "" }];
  if (mark !== "_" || !/^-?\(?[\d.]+\)?$/.test(spell(value))) return undefined;
  return [value, { of: `base ${spell([last!]).replace(/^\((\d+)\)$/, "$1")}`, per: "" }];
}

/** Removes a unit such as `cm^2`, `miles per hour` or `(apples)`, if it has no number. */
function withoutWords(trees: Trees): Measured {
  const start = trees.findIndex(startsUnit);
  if (start <= 0) return [trees, NO_UNIT];
  const words = leaves(trees.slice(start));
  if (!words.every((word, index) => isPartOfUnit(word, words[index - 1]))) return [trees, NO_UNIT];
  return [trees.slice(0, start), readUnit(trees.slice(start))];
}

function startsUnit(tree: Tree, index: number, trees: Trees): boolean {
  const first = tree.text === "\\frac" ? trees[index + 1] : tree;
  return (first?.kind === "group" ? first.items[0] : first)?.kind === "word";
}

function isPartOfUnit(token: Tree, previous: Tree | undefined): boolean {
  if (token.kind === "numeral") return previous?.text === "^" && token.text.length === 1;
  if (token.kind === "symbol") return ["/", "^", ".", "-", "\\frac"].includes(token.text);
  const isCase =
    ["even", "odd"].includes(token.text) && ["for", "all"].includes(previous?.text ?? "");
  return !isCase && !QUALIFIERS.has(token.text);
}

/** Degrees are a unit, except under a function such as `\sin`, which needs their value. */
function withoutDegrees([trees, unit]: Measured): Measured {
  const tokens = leaves(trees);
  if (!containsAny(tokens, ["°"]) || tokens.some(isAngleFunction)) return [trees, unit];
  return [rewrite(trees, (token) => (token.text === "°" ? [] : [token])), { ...unit, of: "deg" }];
}

function isAngleFunction(token: Tree): boolean {
  return token.kind === "function" && token.text !== "sqrt";
}

/** In `1 + 5%` the sign belongs to one term, not to the whole. */
function endsInPercent(trees: Trees): boolean {
  return trees.at(-1)?.text === "%" && !containsAny(trees.slice(1, -1), ["+", "-", "%"]);
}
