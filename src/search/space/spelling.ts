/** From words to a formula as a person would write it: spaced, and without brackets that do nothing. */

const [SUM, PRODUCT, SIGN] = [1, 2, 3];

const opens = (word: string): boolean => word.endsWith("(");
const closes = (word: string): boolean => /^[,)]/.test(word) && word.endsWith(")");

/** How tightly the word at that place binds, or 0 if it is no operator. */
function bindingAt(words: readonly string[], at: number): number {
  const word = words[at];
  if (word === "-" && /[-+*/(,]$/.test(words[at - 1] ?? "(")) return SIGN;
  if (word === "+" || word === "-") return SUM;
  return word === "*" || word === "/" ? PRODUCT : 0;
}

/** Where the bracket at `start` closes, if the formula means the same without it, but for rounding. */
function spareUntil(words: readonly string[], start: number): number | undefined {
  let [end, depth, loosest] = [start + 1, 0, SIGN];
  for (; depth > 0 || !closes(words[end]!); end++) {
    if (depth === 0) loosest = Math.min(loosest, bindingAt(words, end) || SIGN);
    depth += Number(opens(words[end]!)) - Number(closes(words[end]!));
  }
  const before = words[start - 1] === "+" ? 0 : bindingAt(words, start - 1);
  const holds = loosest > before && loosest >= bindingAt(words, end + 1);
  return holds || loosest === SIGN ? end : undefined;
}

export function spell(words: readonly string[]): string {
  for (const [start, word] of words.entries()) {
    const end = word === "(" ? spareUntil(words, start) : undefined;
    if (end) return spell(words.filter((_, at) => at !== start && at !== end));
  }
  const isJoined = (at: number): boolean =>
    at === 0 ||
    opens(words[at - 1]!) ||
    bindingAt(words, at - 1) === SIGN ||
    /^[,)]/.test(words[at]!);
  return words.map((word, at) => (isJoined(at) ? word : ` ${word}`)).join("");
}
