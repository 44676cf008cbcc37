/**
 * Prints a formula's tokens as a person would write them: with spaces, and without redundant
 * brackets.
 */

const [SUM, PRODUCT, SIGN] = [1, 2, 3];

const opens = (token: string): boolean => token.endsWith("(");
const closes = (token: string): boolean => /^[,)]/.test(token) && token.endsWith(")");

/** The precedence of the token at an index, or 0 if it is not an operator. */
function precedenceAt(tokens: readonly string[], at: number): number {
  const token = tokens[at];
  if (token === "-" && /[-+*/(,]$/.test(tokens[at - 1] ?? "(")) return SIGN;
  if (token === "+" || token === "-") return SUM;
  return token === "*" || token === "/" ? PRODUCT : 0;
}

/**
 * If the bracket that opens at `start` is redundant (up to rounding), returns the index at which it
 * closes.
 */
function redundantBracketEnd(tokens: readonly string[], start: number): number | undefined {
  let [end, depth, loosest] = [start + 1, 0, SIGN];
  for (; depth > 0 || !closes(tokens[end]!); end++) {
    if (depth === 0) loosest = Math.min(loosest, precedenceAt(tokens, end) || SIGN);
    depth += Number(opens(tokens[end]!)) - Number(closes(tokens[end]!));
  }
  const before = tokens[start - 1] === "+" ? 0 : precedenceAt(tokens, start - 1);
  const bindsTighter = loosest > before && loosest >= precedenceAt(tokens, end + 1);
  return bindsTighter || loosest === SIGN ? end : undefined;
}

export function printFormula(tokens: readonly string[]): string {
  for (const [start, token] of tokens.entries()) {
    const end = token === "(" ? redundantBracketEnd(tokens, start) : undefined;
    if (end) return printFormula(tokens.filter((_, at) => at !== start && at !== end));
  }
  const isJoined = (at: number): boolean =>
    at === 0 ||
    opens(tokens[at - 1]!) ||
    precedenceAt(tokens, at - 1) === SIGN ||
    /^[,)]/.test(tokens[at]!);
  return tokens.map((token, at) => (isJoined(at) ? token : ` ${token}`)).join("");
}
