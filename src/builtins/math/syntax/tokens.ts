/** Splits LaTeX or plain text into tokens. A command such as `\text{…}` leaves only its words. */

import { FUNCTIONS, looksLikeWord, NOTATION_WORDS, SCALES, UNITS } from "../vocabulary.js";
import { normalize } from "./notation.js";
import { GREEK, IGNORED, MATRICES, SYMBOLS, TEXT_COMMANDS } from "./symbols.js";

export interface Token {
  readonly kind: "numeral" | "letter" | "word" | "function" | "symbol";
  readonly text: string;
}

interface Scanner {
  readonly source: string;
  readonly tokens: Token[];
  /** For each open brace, whether it belongs to a text command. */
  readonly braces: boolean[];
  /** How many round and square brackets and set braces are open. */
  brackets: number;
  at: number;
}

const NUMERAL = /(?:\d*\.\d*\(\d+\)|\d*\.\d+|\d+)(?:[eE][+-]?\d+)?/y;
const GROUPED_NUMERAL = /[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!,?\d)/y;
const LETTERS = /[A-Za-z]+(?:['’][a-z]{1,5})?/y;
const SPACE = /[\s\u200b]+/y;
const ENVIRONMENT = /\\(?:begin|end) ?\{[A-Za-z]+\*?\}/y;
const SIGN = /\\(?:quad|[A-Za-z]+|.)|\*\*|[<>=:]=|=>|\+\/-|./sy;
const OPEN_BRACE = / *\{/y;

/**
 * These letters are units when they stand alone in `\text{…}` after a value. Any other letter is a
 * variable.
 */
const UNIT_LETTERS = "aghlmsACFJKLNVW";

export function tokenize(text: string): Token[] {
  return scan(normalize(text));
}

function scan(source: string): Token[] {
  const scanner: Scanner = { source, tokens: [], braces: [], brackets: 0, at: 0 };
  while (scanner.at < source.length) scanOne(scanner);
  return scanner.tokens;
}

function scanOne(scanner: Scanner): void {
  const first = scanner.source[scanner.at]!;
  if ("{}()^-".includes(first)) return scanSign(scanner, scanner.source[scanner.at++]!);
  const numeral = takeGrouped(scanner) ?? take(scanner, NUMERAL);
  if (numeral !== undefined) return emit(scanner, "numeral", numeral);
  const letters = take(scanner, LETTERS);
  if (letters !== undefined) return scanLetters(scanner, letters);
  if (take(scanner, SPACE) !== undefined) return;
  const environment = take(scanner, ENVIRONMENT);
  if (environment !== undefined) return scanEnvironment(scanner, environment);
  scanSign(scanner, take(scanner, SIGN)!);
}

function take(scanner: Scanner, pattern: RegExp): string | undefined {
  const start = scanner.at;
  pattern.lastIndex = start;
  if (!pattern.test(scanner.source)) return undefined;
  scanner.at = pattern.lastIndex;
  return scanner.source.slice(start, scanner.at);
}

function emit(scanner: Scanner, kind: Token["kind"], text: string): void {
  scanner.tokens.push({ kind, text });
}

/** A bare comma groups digits in `1,200` and `(1,000)`, but not in `(1,200)` or `5,12,130`. */
function takeGrouped(scanner: Scanner): string | undefined {
  const start = scanner.at;
  const grouped = scanner.source[start - 1] === "," ? undefined : take(scanner, GROUPED_NUMERAL);
  if (grouped && (scanner.brackets <= 0 || grouped.includes(",0"))) {
    return grouped.replaceAll(",", "");
  }
  scanner.at = start;
  return undefined;
}

function scanLetters(scanner: Scanner, letters: string): void {
  const lower = letters.toLowerCase();
  const notation = NOTATION_WORDS.get(lower) ?? scaleAfterValue(scanner, lower);
  if (notation !== undefined) scanner.tokens.push(...scan(notation));
  else if (lower === "and" || lower === "or") emit(scanner, "symbol", lower);
  else if (lower === "mod") emit(scanner, "symbol", "\\mod");
  else if (isFunction(scanner, lower)) emit(scanner, "function", lower);
  else if (isWord(scanner, letters)) emit(scanner, "word", lower);
  else if (letters === letters.toUpperCase()) emit(scanner, "letter", letters);
  else for (const letter of letters) emit(scanner, "letter", letter);
}

function scaleAfterValue(scanner: Scanner, word: string): string | undefined {
  const previous = scanner.tokens.at(-1);
  return previous === undefined || previous.kind === "word" ? undefined : SCALES.get(word);
}

/** With no argument, `sec` is seconds and `floor` is a word. */
function isFunction(scanner: Scanner, name: string): boolean {
  if (!FUNCTIONS.has(name)) return false;
  const rest = scanner.source.slice(scanner.at, scanner.at + 4);
  return /^\}? *[^ }.,]/.test(rest);
}

/** Whether the letters just read are a word, and not a product of variables. */
function isWord(scanner: Scanner, letters: string): boolean {
  const { source, at } = scanner;
  const glued = /\d/.test(source[at - letters.length - 1] ?? "");
  if (scanner.braces.includes(true) && !glued) {
    return letters.length > 1 || (UNIT_LETTERS.includes(letters) && followsValue(scanner));
  }
  if (letters.length === 1) return false;
  const isUnit = UNITS.has(letters.toLowerCase()) || letters === "sq";
  if (!isUnit) return !glued && looksLikeWord(letters);
  return letters.length > 2 || (followsValue(scanner) && !/^ ?[+-]/.test(source.slice(at, at + 2)));
}

/**
 * Whether the current word follows a value. In `2 \frac{\text{m}}{\text{s}}`, the numerator's word
 * follows the 2.
 */
function followsValue({ tokens, braces }: Scanner): boolean {
  const onTop =
    braces.includes(true) && tokens.at(-1)?.text === "{" && tokens.at(-2)?.text === "\\frac";
  const previous = tokens.at(onTop ? -3 : -1);
  return previous !== undefined && (previous.kind !== "symbol" || "})°".includes(previous.text));
}

/** Environments that only align their lines leave no token. */
function scanEnvironment(scanner: Scanner, command: string): void {
  const name = command.slice(command.indexOf("{") + 1, -1);
  if (MATRICES.has(name)) emit(scanner, "symbol", command.startsWith("\\b") ? "\\begin" : "\\end");
  else if (!/^(?:align|gather|equation|eqnarray|split)/.test(name)) {
    emit(scanner, "symbol", command);
  }
}

function scanSign(scanner: Scanner, spelling: string): void {
  const sign = SYMBOLS.get(spelling) ?? spelling;
  const greek = GREEK.get(sign);
  if (IGNORED.has(sign.trim())) return;
  if (greek !== undefined) return emit(scanner, "letter", greek);
  if (sign[0] === "\\" && FUNCTIONS.has(sign.slice(1))) {
    return emit(scanner, "function", sign.slice(1));
  }
  if (TEXT_COMMANDS.has(sign)) {
    if (take(scanner, OPEN_BRACE) !== undefined) scanner.braces.push(true);
    return;
  }
  if (sign === "{") scanner.braces.push(false);
  if (sign === "}" && scanner.braces.pop() === true) return;
  if (["(", "[", "⟨", "\\{"].includes(sign)) scanner.brackets++;
  if ([")", "]", "⟩", "\\}"].includes(sign)) scanner.brackets--;
  emit(scanner, "symbol", sign);
}
