/**
 * Finds the numbers and formulas in prose. A formula is whatever lies between words and
 * punctuation. Dollar signs are not paired up, so prices and unclosed `$` do no harm.
 */

import { FUNCTIONS, looksLikeWord, SCALES, UNITS, wordSet } from "../vocabulary.js";
import { closingBrace } from "./braces.js";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A `blank` lexeme, such as a space, neither starts a formula nor ends one. */
type Role = "math" | "prose" | "blank";

interface Lexeme {
  readonly role: Role;
  readonly end: number;
}

const SHORT_WORDS = wordSet(`
  an as at be by do go he if is it me my no of oh ok on or so sq to up us we
`);

/** A prefix belongs to the formula after it, and a suffix to the formula before it. */
const PREFIXES = wordSet("not minus negative pi infinity");
const SUFFIXES = wordSet("percent percentage pct am pm a.m. p.m. plus mod");

/** The first pattern that matches gives the role. Any other character is punctuation or math. */
const LEXEMES: readonly (readonly [RegExp, Role])[] = [
  [/[\t\u00a0]+|\\[(),;!]|\\q?quad|\$(?!\$)|&/y, "blank"],
  [/\d+\.(?=[-+*/][\w(]|\*\*\d| \/ |e[+-]?\d|, ?-?\d+\.[,\]]|\])|(?<=[/*])\d+\.(?=\))/y, "math"],
  [/\d+(?:\.\d+)?|\. ?\\(?:overline|bar|dot)|\\\\[a-z]{2,}|\.\.\.|\\right\./y, "math"],
  [/\\begin\{(?:[a-zA-Z]?matrix|array|cases)\}(?:.*?\\end\{[a-zA-Z]+\}|.*)/sy, "math"],
  [/\\(?:(?:begin|end)\{[a-zA-Z]+\*?\}|Rightarrow|implies|therefore|[\\[\]"])|\$\$/y, "prose"],
  [/\\(?:[A-Za-z]+|.)/sy, "math"],
  [/<<[^<>]{0,80}>>|<\|\w{1,20}\|>|<[a-z/][a-z]{1,20}>|[=-]>|[?"“”`#⇒→•。，：]/y, "prose"],
  [/\.(?!\d)|[\u0400-\u04ff\u3040-\u9fff\uac00-\ud7af]+/y, "prose"],
];

/** A dash that opens a line with words in it is not a minus sign. */
const BULLET = /^\n- [^\n]*?[ *][A-Za-z]{3}/;

const LETTERS = /[ap]\.m\.|[A-Za-zÀ-ÖØ-öø-ÿ]+(?:['’][a-z]{1,2})?/y;

/** Names from Python's libraries, which are notation although they read as words. */
const PYTHON_NAME = /(?:math|np|numpy|sp|sympy)\.[A-Za-z]+|(?:Fraction|Rational)(?=\()/y;

/** A suffix that belongs to a word and is not a formula, as in `cm^2`, `km/h` and `top-5`. */
const WORD_ENDING = /(?:\/[a-z]+)?(?:\$?\^\{?\d\}?|[²³]|-\d*)?/y;

/** The formulas of a text, from first to last. The caller bounds the length of the text. */
export function findFormulas(text: string): Span[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  let depth = 0;
  for (let at = 0; at < text.length;) {
    const { role, end } = lexemeAt(text, at, open !== undefined, depth > 0);
    if (role === "math") {
      open = { start: open?.start ?? at, end };
      depth += nesting(text.slice(at, end));
    } else if (role === "prose" && open) {
      spans.push(open);
      [open, depth] = [undefined, 0];
    }
    at = end;
  }
  if (open) spans.push(open);
  return spans.filter(({ start, end }) => /[^\s()[\]{}*_:.,!'’/=-]/.test(text.slice(start, end)));
}

export function opensWithFormula(text: string): boolean {
  return text !== "" && lexemeAt(text, 0, false, false).role === "math";
}

function nesting(lexeme: string): number {
  if (["(", "[", "\\{", "\\langle"].includes(lexeme)) return 1;
  return [")", "]", "\\}", "\\rangle"].includes(lexeme) ? -1 : 0;
}

function endOf(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function lexemeAt(text: string, at: number, inFormula: boolean, inBrackets: boolean): Lexeme {
  if (text[at] === " ") return { role: "blank", end: at + 1 };
  const wordEnd = endOf(LETTERS, text, at);
  if (wordEnd !== undefined) {
    const nameEnd = ".(".includes(text[wordEnd] ?? " ") ? endOf(PYTHON_NAME, text, at) : undefined;
    if (nameEnd !== undefined) return { role: "math", end: nameEnd };
    if (isMath(text, at, wordEnd, inFormula)) return { role: "math", end: wordEnd };
    return { role: "prose", end: endOf(WORD_ENDING, text, wordEnd)! };
  }
  for (const [pattern, role] of LEXEMES) {
    const end = endOf(pattern, text, at);
    if (end !== undefined) return { role, end };
  }
  return punctuationAt(text, at, inFormula, inBrackets);
}

function punctuationAt(text: string, at: number, inFormula: boolean, inBrackets: boolean): Lexeme {
  const [before, after] = [text[at - 1] ?? "\n", text[at + 1] ?? "\n"];
  const lexeme = (isMath: boolean, length = 1): Lexeme => ({
    role: isMath ? "math" : "prose",
    end: at + length,
  });
  switch (text[at]) {
    case "{":
      return { role: "math", end: closingBrace(text, at + 1, text.length) + 1 || text.length };
    case "\n":
    case "\r":
      return { role: inBrackets ? "blank" : "prose", end: at + 1 };
    case ",":
    case ";":
      return lexeme(inFormula && (inBrackets || /[^\s$*]/.test(after)));
    case ":":
      return lexeme(inFormula && (before === " " || /[\w\\]/.test(after)));
    case "!":
      return lexeme(inFormula && !/^(?:\*\*)?(?:$|\n| [A-Z])/.test(text.slice(at + 1, at + 5)));
    case "-":
      return lexeme(inFormula || !BULLET.test(text.slice(Math.max(at - 1, 0), at + 40)));
    case "*":
      if (after !== "*") return lexeme(inFormula);
      return lexeme(inFormula && /^(?:\S\*\*[\d(-]| \*\* )/.test(text.slice(at - 1, at + 3)), 2);
    default:
      return lexeme(inFormula || !/[})\]_'’]/.test(text[at]!));
  }
}

/** Whether the letters from `start` to `end` are notation and not a word. */
function isMath(text: string, start: number, end: number, inFormula: boolean): boolean {
  const letters = text.slice(start, end);
  const word = letters.toLowerCase();
  const after = text.slice(end, end + 12);
  if (PREFIXES.has(word)) return word !== "not" || /^ [$\d\\-]/.test(after);
  if (SUFFIXES.has(word) || SCALES.has(word)) return inFormula;
  if (FUNCTIONS.has(word)) return /^(?:[(^_{\d]| [\dx(\\θ])/.test(after);
  if (letters.length === 1) return !isArticle(letters, after) && !/^-[a-z]{3}/.test(after);
  if (UNITS.has(word) || /^(?:and|or)$|[^a-z]/.test(word)) return false;
  if (!SHORT_WORDS.has(word) && !looksLikeWord(letters)) return true;
  const before = text.slice(Math.max(start - 2, 0), start);
  const inSum = word.length === 2 && (/^ ?[+=^]/.test(after) || /\+ ?$/.test(before));
  return inFormula && (inSum || /\d$/.test(before));
}

function isArticle(letter: string, after: string): boolean {
  if (letter === "a") return /^ (?:[A-Za-z]{2}|[\d$])/.test(after) && !/^ (?:and|or) /.test(after);
  return "AI".includes(letter) && /^ (?!and |or |because|since|as |is )[a-z]{2}/.test(after);
}
