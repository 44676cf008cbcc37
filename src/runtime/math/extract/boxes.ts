/** Finds the last boxes of a text, reading each character a bounded number of times. */

interface Box {
  /** Where the command's backslash stands. */
  readonly start: number;
  /** Just past the closing brace. */
  readonly end: number;
  readonly content: string;
}

export interface BoxedAnswer {
  /** Nothing if no box is complete. */
  readonly answer: string | undefined;
  /** The text after the last complete box, up to any box that is cut off. */
  readonly after: string;
  readonly cutOff: boolean;
}

const BOXED = /\\boxed ?\{/g;
const ANY_BOX = /\\(?:boxed|fbox|framebox) ?\{/g;

const MAX_ROW = 64;
const MAX_GAP = 80;

const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** What the last complete `\boxed{…}` holds, or "". */
export function boxed(text: string): string {
  return lastBoxes(text, openings(text, BOXED), 1)[0]?.content ?? "";
}

/** The last box. Several in a row are one list, so `\boxed{1} or \boxed{2}` is neither 1 nor 2. */
export function boxedAnswer(text: string): BoxedAnswer {
  const opened = text.includes("box") ? openings(text, ANY_BOX) : [];
  const boxes = lastBoxes(text, opened, MAX_ROW);
  const end = boxes[0]?.end ?? 0;
  const cut = opened.find((from) => from > end);
  return {
    answer: boxes.length === 0 ? undefined : row(text, boxes),
    after: text.slice(end, cut === undefined ? text.length : text.lastIndexOf("\\", cut - 1)),
    cutOff: cut !== undefined,
  };
}

/** The position after each opening brace. */
function openings(text: string, pattern: RegExp): number[] {
  const positions: number[] = [];
  pattern.lastIndex = 0;
  while (pattern.test(text)) positions.push(pattern.lastIndex);
  return positions;
}

/** Last first. A box is searched only up to the next one, so of two nested boxes the inner counts. */
function lastBoxes(text: string, opened: readonly number[], count: number): Box[] {
  const boxes: Box[] = [];
  let limit = text.length;
  for (let index = opened.length - 1; index >= 0 && boxes.length < count; index--) {
    const from = opened[index]!;
    const close = closingBrace(text, from, limit);
    limit = from;
    if (close < 0) continue;
    const start = text.lastIndexOf("\\", from - 1);
    boxes.push({ start, end: close + 1, content: text.slice(from, close) });
  }
  return boxes;
}

/** The brace that closes one opened just before `from`, or -1. `\{` and `\}` do not count. */
export function closingBrace(text: string, from: number, limit: number): number {
  let depth = 1;
  for (let at = from; at < limit; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === OPEN_BRACE) depth++;
    else if (code === CLOSE_BRACE && --depth === 0) return at;
  }
  return -1;
}

function row(text: string, boxes: readonly Box[]): string {
  let answer = boxes[0]!.content.trim();
  const seen = new Set([answer]);
  for (let index = 1; index < boxes.length; index++) {
    const box = boxes[index]!;
    const joiner = joinerOf(text.slice(box.end, boxes[index - 1]!.start));
    if (joiner === undefined) break;
    const content = box.content.trim();
    if (!seen.has(content)) answer = content + joiner + answer;
    seen.add(content);
  }
  return answer;
}

/** What joins two boxes with this between them, if they belong to one row. */
function joinerOf(gap: string): string | undefined {
  if (gap.length > MAX_GAP) return undefined;
  const plain = gap.replace(/\\(?:[A-Za-z]+|[^])|[${}]/g, " ");
  const words: string[] = plain.match(/[A-Za-z]{2,}/g) ?? [];
  if (words.includes("or") && words.length <= 3) return " or ";
  if (/\.\s/.test(plain)) return undefined;
  if (words.length > 0) return words.at(-1) === "and" && words.length <= 4 ? ", " : undefined;
  return /^\s*(?:[,;]|$)/.test(plain) ? ", " : undefined;
}
