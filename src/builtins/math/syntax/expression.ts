/**
 * Parses arithmetic by recursive descent, and gives up on anything else.
 *
 *     sum     = product (("+" | "-") product)*
 *     product = signed (("*" | "/") signed | factor)*
 *     signed  = ("+" | "-") signed | factor
 *     factor  = atom ("^" exponent | "!" | "%" | "°")*
 */

import { giveUp, MAX_ANSWER_DEPTH } from "../limits.js";
import type { OperationName } from "../numbers/operations.js";
import { type Group, containsAny, spell, split, type Tree, type Trees } from "./trees.js";

export type Expression =
  | { readonly kind: "numeral"; readonly text: string }
  | { readonly kind: "name"; readonly text: string }
  | { readonly kind: "sum" | "product"; readonly operands: readonly Expression[] }
  | { readonly kind: "call"; readonly name: OperationName; readonly operands: Expression[] };

interface Cursor {
  /** The unread trees as a stack, with the next one last. */
  readonly rest: Tree[];
  depth: number;
  /** Between bars, the next `|` closes them and does not start a factor. */
  inBars: boolean;
}

const POSTFIXES: ReadonlyMap<string, OperationName> = new Map([
  ["!", "factorial"],
  ["%", "percent"],
  ["°", "degrees"],
]);

const INVERSES: ReadonlyMap<string, OperationName> = new Map([
  ["sin", "arcsin"],
  ["cos", "arccos"],
  ["tan", "arctan"],
]);

const LONE_ARGUMENT = /^-?(?:[\d./]+|\\frac[\d ]+|[A-Za-zα-ω](?:_\w)?)$/;
const INDEX_ARGUMENT = /^(?:[kmnt][-+/]\d+|\d+[kmnt])$/;

/** Letters that seldom name a function's argument, so that `b(h)` and `l(w)` are products. */
const FACTOR_LETTER = /^[a-hlmpqvw]$/;

export function parseExpression(trees: Trees, depth = 0): Expression {
  const [first] = trees;
  if (trees.length === 1 && first?.kind === "numeral") return numeral(first.text);
  const cursor: Cursor = { rest: trees.toReversed(), depth, inBars: false };
  const expression = sum(cursor);
  return cursor.rest.length === 0 ? expression : giveUp();
}

function peek(cursor: Cursor, ahead = 0): Tree | undefined {
  return cursor.rest.at(-1 - ahead);
}

function next(cursor: Cursor): Tree {
  return cursor.rest.pop() ?? giveUp();
}

function accept(cursor: Cursor, text: string): boolean {
  const matches = peek(cursor)?.text === text;
  if (matches) cursor.rest.pop();
  return matches;
}

/**
 * Parses one level deeper. All recursion passes through here, which bounds the expression's depth.
 */
function nested(cursor: Cursor, parse: (cursor: Cursor) => Expression): Expression {
  if (++cursor.depth > MAX_ANSWER_DEPTH) giveUp();
  const expression = parse(cursor);
  cursor.depth--;
  return expression;
}

function call(name: OperationName, ...operands: Expression[]): Expression {
  return { kind: "call", name, operands };
}

function combine(kind: "sum" | "product", operands: Expression[]): Expression {
  return operands.length === 1 ? operands[0]! : { kind, operands };
}

function quotient(top: Expression, bottom: Expression): Expression {
  return combine("product", [top, call("invert", bottom)]);
}

function sum(cursor: Cursor): Expression {
  const terms = [product(cursor)];
  for (;;) {
    if (accept(cursor, "+")) terms.push(product(cursor));
    else if (accept(cursor, "-")) terms.push(call("negate", product(cursor)));
    else return combine("sum", terms);
  }
}

function product(cursor: Cursor): Expression {
  const factors = [signed(cursor)];
  for (;;) {
    if (accept(cursor, "*")) factors.push(signed(cursor));
    else if (accept(cursor, "/")) factors.push(call("invert", signed(cursor)));
    else if (startsFactor(cursor)) factors.push(factor(cursor));
    else return combine("product", factors);
  }
}

/** A numeral is never an implied factor: `1 2` and `x2` are not products. */
function startsFactor(cursor: Cursor): boolean {
  const tree = peek(cursor);
  if (tree === undefined || tree.kind === "numeral") return false;
  if (tree.text === "|") return !cursor.inBars;
  return tree.kind !== "symbol" || tree.text === "\\frac" || tree.text === "\\binom";
}

function signed(cursor: Cursor): Expression {
  if (accept(cursor, "-")) return call("negate", nested(cursor, signed));
  return accept(cursor, "+") ? nested(cursor, signed) : factor(cursor);
}

function factor(cursor: Cursor): Expression {
  let result = mixedNumber(cursor) ?? nested(cursor, atom);
  if (peek(cursor)?.text === "!" && peek(cursor, 1)?.text === "!") {
    cursor.rest.length -= 2;
    result = call("doubleFactorial", result);
  }
  const postfix = POSTFIXES.get(peek(cursor)?.text ?? "");
  if (postfix !== undefined) {
    next(cursor);
    result = call(postfix, result);
  }
  return raised(cursor, result);
}

function raised(cursor: Cursor, base: Expression): Expression {
  return accept(cursor, "^") ? call("power", base, nested(cursor, exponent)) : base;
}

function exponent(cursor: Cursor): Expression {
  if (accept(cursor, "-")) return call("negate", nested(cursor, exponent));
  return raised(cursor, operand(cursor));
}

/** `2\frac{1}{4}` and `2 1/4` are sums if the fraction is a proper one of whole numbers. */
function mixedNumber(cursor: Cursor): Expression | undefined {
  if (peek(cursor)?.kind !== "numeral") return undefined;
  const second = peek(cursor, 1);
  if (second?.text !== "\\frac" && second?.kind !== "numeral") return undefined;
  const ahead = { ...cursor, rest: cursor.rest.slice(-4) };
  const whole = wholeNumber(next(ahead));
  const command = accept(ahead, "\\frac");
  const top = wholeNumber(command ? argument(ahead) : next(ahead));
  if (!command && !accept(ahead, "/")) return undefined;
  const bottom = wholeNumber(command ? argument(ahead) : next(ahead));
  if (!whole || !top || !bottom || BigInt(top) >= BigInt(bottom)) return undefined;
  cursor.rest.splice(-4, 4, ...ahead.rest);
  return combine("sum", [numeral(whole), quotient(numeral(top), numeral(bottom))]);
}

function wholeNumber(tree: Tree): string | undefined {
  const spelling = spell([tree]);
  return /^\d+$/.test(spelling) ? spelling : undefined;
}

function numeral(text: string): Expression {
  return { kind: "numeral", text };
}

/** Takes a command's argument. Without braces, an argument is one digit, as in `\frac12`. */
function argument(cursor: Cursor): Tree {
  const tree = next(cursor);
  if (tree.kind !== "numeral" || !/^\d\d+$/.test(tree.text)) return tree;
  cursor.rest.push({ kind: "numeral", text: tree.text.slice(1) });
  return { kind: "numeral", text: tree.text[0]! };
}

function parsedArgument(cursor: Cursor): Expression {
  return parseExpression([argument(cursor)], cursor.depth);
}

/** Parses an exponent or a radicand. A letter here is never a function of what follows it. */
function operand(cursor: Cursor): Expression {
  if (peek(cursor)?.kind !== "letter") return nested(cursor, atom);
  return { kind: "name", text: next(cursor).text };
}

function atom(cursor: Cursor): Expression {
  const tree = next(cursor);
  switch (tree.kind) {
    case "numeral":
      return numeral(tree.text);
    case "letter":
      return variable(cursor, tree.text);
    case "function":
      return application(cursor, tree.text as OperationName);
    case "group":
      return bracketed(tree, cursor.depth);
    case "symbol":
      return commandOrBars(cursor, tree.text);
    case "word":
      return giveUp();
  }
}

function variable(cursor: Cursor, letter: string): Expression {
  const name = letter + (accept(cursor, "_") ? `_${spell([next(cursor)])}` : "");
  if (!isApplied(letter, peek(cursor))) return { kind: "name", text: name };
  return call("unknown", operand(cursor), { kind: "name", text: `${name}()` });
}

/** `f(x + 1)`, `N(0)`, `v(t)` and `T(n - 1)` are values of functions. `n(n - 1)` is a product. */
function isApplied(letter: string, brackets: Tree | undefined): boolean {
  if (brackets?.kind !== "group" || brackets.text !== "()") return false;
  if (letter === "f" || letter === "g") return true;
  if (["π", "e", "i"].includes(letter) || containsAny(brackets.items, [letter])) return false;
  const inside = spell(brackets.items);
  if (/^[A-Z]$/.test(letter)) return LONE_ARGUMENT.test(inside) || INDEX_ARGUMENT.test(inside);
  return LONE_ARGUMENT.test(inside) && !FACTOR_LETTER.test(inside);
}

function bracketed({ text, items }: Group, depth: number): Expression {
  if (containsAny(items, ["\\over", "\\choose"])) {
    const parts = split(items, ["\\over", "\\choose"]);
    if (parts.length > 2) giveUp();
    const [top, bottom] = parts.map((part) => parseExpression(part, depth));
    return containsAny(items, ["\\over"])
      ? quotient(top!, bottom!)
      : call("binomial", top!, bottom!);
  }
  const inner = parseExpression(items, depth);
  if (text === "⌊⌋") return call("floor", inner);
  if (text === "⌈⌉") return call("ceil", inner);
  return ["()", "[]", "{}", "\\{\\}"].includes(text) ? inner : giveUp();
}

function commandOrBars(cursor: Cursor, symbol: string): Expression {
  if (symbol === "\\frac") return quotient(parsedArgument(cursor), parsedArgument(cursor));
  if (symbol === "\\binom") return call("binomial", parsedArgument(cursor), parsedArgument(cursor));
  if (symbol !== "|") giveUp();
  const inner = sum({ ...cursor, inBars: true });
  return accept(cursor, "|") ? call("abs", inner) : giveUp();
}

/** Parses a call such as `\sqrt[3]{x}`, `\log_2 8`, `\sin^2 x` or `\tan^{-1}(x)`. */
function application(cursor: Cursor, name: OperationName): Expression {
  if (name === "sqrt" && peek(cursor)?.text === "[]") {
    const index = operand(cursor);
    return call("power", operand(cursor), call("invert", index));
  }
  if (name === "sqrt" || name === "cbrt") return call(name, radicand(cursor));
  if (name === "log" && accept(cursor, "_")) {
    const base = operand(cursor);
    return call("logBase", functionArgument(cursor), base);
  }
  if (!accept(cursor, "^")) return call(name, functionArgument(cursor));
  const power = next(cursor);
  if (spell([power]) === "{-1}") {
    return call(INVERSES.get(name) ?? giveUp(), functionArgument(cursor));
  }
  return call(
    "power",
    call(name, functionArgument(cursor)),
    parseExpression([power], cursor.depth),
  );
}

function radicand(cursor: Cursor): Expression {
  return accept(cursor, "-") ? call("negate", operand(cursor)) : operand(cursor);
}

/** Without brackets, an argument runs to the next operator or function: `\sin 2x \cos x`. */
function functionArgument(cursor: Cursor): Expression {
  if (peek(cursor)?.text === "()") return operand(cursor);
  const factors = [signed(cursor)];
  while (peek(cursor)?.kind === "letter") factors.push(factor(cursor));
  return combine("product", factors);
}
