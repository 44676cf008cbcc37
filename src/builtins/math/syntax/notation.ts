/** Normalizes notation with regex rewrites, so that the tokenizer sees one spelling of each. */

import { NOTATION_WORDS } from "../vocabulary.js";

type Replacement = string | ((match: string, ...groups: string[]) => string);

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ";
const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";
const PLAIN_SCRIPTS = "0123456789+-n";

/** The rewrites apply in this order. Each runs once, over a text of bounded length. */
const REWRITES: readonly (readonly [RegExp, Replacement])[] = [
  // Unicode
  [/[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+/g, (run) => `^{${plainScript(run, SUPERSCRIPTS)}}`],
  [/[₀-₉]+/g, (run) => `_{${plainScript(run, SUBSCRIPTS)}}`],
  [/[¼-¾⅐-⅞]/g, (glyph) => `\\frac{${glyph.normalize("NFKC").replace("⁄", "}{")}}`],
  [/[！-～]/g, (wide) => wide.normalize("NFKC")],

  // Digit groups: 10{,}080 and 10,\!080 and 10\,080 and 10 080
  [/(\d)(?: ?\{, ?\}|,\\!|\\,) *(?=\d{3}(?!\d))/g, "$1"],
  [/(^|[^\d.^_a-z])([1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+)(?![\d/])/g, joinDigits],
  [/(\d)\{[,.]\}(?=\d)/g, "$1."],

  // Python: 1_000, -1./4, np.sqrt(2), Fraction(1, 4)
  [/(\d)_(?=\d{3}(?!\d))/g, "$1"],
  [/(\d)\.(?= ?[-+*/)\],]|e[+-]?\d)/g, "$1"],
  [/\b(?:math|np|numpy|sp|sympy)\.log\(/g, "ln("],
  [/\b(?:math|np|numpy|sp|sympy)\.(?=[A-Za-z])/g, ""],
  [/\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)/g, "($1/$2)"],

  // Money: a dollar sign that no other closes, and an amount in two parts
  [/^(-?)\$(?=[\d.][^$]*$)/g, "$1\\$"],
  [/(\d) dollars?,? and (\d\d) cents/g, "$1.$2 dollars"],

  // A rounded value that restates an exact one: 1/3 (about 0.33), or 1/3, or about 0.33
  [/\((?:≈|\\approx|about|approximately) ?(-?\d*\.\d+)\)$/g, "≈ $1"],
  [/,? ?(?:\\text\{ ?)?\bor (?:about|approximately|roughly) ?\}? ?(?=-?\d*\.\d)/g, "≈ "],

  // twenty-one
  [/\b([a-z]{3,5}ty)[ -]([a-z]{3,5})\b/gi, joinNumberWords],

  // Arithmetic in words
  [/(?:[Tt]he )?([Ss]quare|[Cc]ube) root(?: of)?\b/g, rootCommand],
  [/(\d) out of (?=\d)/g, "$1/"],

  // Repeating decimals, all as 0.1(6)
  [/(\.\d*) ?\\(?:overline|bar) ?(?:\{ ?(\d+) ?\}|(\d))/g, "$1($2$3)"],
  [/(\.\d*)\\dot ?\{?(\d)\}?(?:(\d*)\\dot ?\{?(\d)\}?)?/g, "$1($2$3$4)"],
  [/(?=\.\d{3,40}[.…\\])(\.\d*?)(\d+?)\2{2,}(?:\.\.\.|…|\\[lc]?dots)/g, "$1($2)"],

  // Degrees, ordinals, bases and clocks
  [/\^ ?(?:\{ ?(?:\\circ|o|°) ?\}|\\circ|°)/g, "°"],
  [/° ?[CF]\b/g, "°"],
  [/(\d)(?:\^?\{?(?:\\[a-z]+)?\{ ?(?:st|nd|rd|th)\}\}?|(?:st|nd|rd|th)\b)/g, "$1"],
  [/\(?\b(?:in )?base[ -](\d+)\)?/g, "_$1"],
  [/\b([ap])\. ?m\b\.?/gi, "$1m"],

  // Relations and sets
  [/( |\b[a-z])!=/g, "$1≠"],
  [/([)\]]) *[Uu] *(?=[([]|\\left)/g, "$1∪"],
  [/\\math(?:bb|bf) ?(?:\{R\}|R)|\b(?:all )?real numbers|\ball reals/gi, "ℝ"],
  [/\bno (?:real )?solutions?\b|\bempty set\b/gi, "∅"],

  // Layout, which has no meaning
  [/^\\\$([^$]+)\\\$$/g, "$1"],
  [/^\*\*([^*]+)\*\*$/g, "$1"],
  [/\\(?:left|right)\.|\\(?:hspace|phantom|color|textcolor)\{[^{}]*\}/g, " "],
  [/(\\begin\{array\}) ?\{[^{}]*\}/g, "$1"],
  [/\\\\\[\d[^\]]{0,8}\]/g, "\\\\"],
];

export function normalize(text: string): string {
  let result = unescapeCommands(text);
  for (const [pattern, replacement] of REWRITES) {
    // Few answers need any one rewrite, and a failed test costs far less than a failed replace.
    if (!pattern.test(result)) continue;
    if (typeof replacement === "string") result = result.replace(pattern, replacement);
    else result = result.replace(pattern, replacement);
  }
  return result;
}

/** Reads `\\frac`, escaped once too often, as `\frac`. In a matrix, `\\` ends a row instead. */
function unescapeCommands(text: string): string {
  if (text.includes("\\\\begin")) return text.replaceAll("\\\\", "\\");
  if (!text.includes("\\\\") || text.includes("\\begin")) return text;
  return text.replace(/\\\\(?=[a-z]{2})/g, "\\");
}

function plainScript(run: string, alphabet: string): string {
  return [...run].map((glyph) => PLAIN_SCRIPTS[alphabet.indexOf(glyph)]).join("");
}

function rootCommand(_match: string, degree: string): string {
  return degree.toLowerCase() === "square" ? "\\sqrt " : "\\cbrt ";
}

function joinDigits(_match: string, before: string, groups: string): string {
  return before + groups.replace(/\D/g, "");
}

function joinNumberWords(match: string, first: string, second: string): string {
  const [tens, ones] = [first, second].map((word) => NOTATION_WORDS.get(word.toLowerCase()));
  return /^\d0,[1-9]$/.test(`${tens},${ones}`) ? `${tens![0]}${ones}` : match;
}
