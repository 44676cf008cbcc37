/** Finds the last boxes of a text, reading each character a bounded number of times. */

import { labelAfter, labelledSeparator, otherMoneyAfter } from "./labels.js";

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

/** Commands, each matched at its letters "box". */
const BOXED = /(?<=\\)boxed ?\{/y;
const ANY_BOX = /(?:(?<=\\)boxed|(?<=\\f)box|(?<=\\frame)box) ?\{/y;

/** What a box holds when the text only mentions it. */
const BLANK = /^(?:[\s.…]|\\[ ,;]|\\q?quad|\\[lc]?dots|\\text\{ ?\}){0,8}$/;

const MAX_ROW = 64;
const MAX_GAP = 80;

const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** What the last complete `\boxed{…}` holds, or "". */
export function boxed(text: string): string {
  return lastBoxes(text, BOXED, 1).boxes[0]?.content ?? "";
}

/**
 * The last box, passing over blank ones. Several in a row are one list, so
 * `\boxed{1} or \boxed{2}` is neither 1 nor 2.
 */
export function boxedAnswer(text: string): BoxedAnswer {
  const { boxes: all, cut } = lastBoxes(text, ANY_BOX, MAX_ROW);
  const filled = all.filter((box) => !BLANK.test(box.content));
  const boxes = filled.length > 0 ? filled : all;
  return {
    answer:
      boxes.length === 0
        ? undefined
        : (labelledRow(text, boxes) ?? withMoney(row(text, boxes), text, boxes[0]!)),
    after: text.slice(boxes[0]?.end ?? 0, cut),
    cutOff: cut < text.length,
  };
}

/**
 * The complete boxes, last first, and where the incomplete ones after them begin. A box is searched
 * only up to the next one, so of two nested boxes the inner counts.
 */
function lastBoxes(text: string, command: RegExp, count: number): { boxes: Box[]; cut: number } {
  const boxes: Box[] = [];
  const first = text.indexOf("box");
  let [at, limit, cut] = [text.length, text.length, text.length];
  while (first >= 0 && at > first && boxes.length < count) {
    at = text.lastIndexOf("box", at - 1);
    command.lastIndex = at;
    if (!command.test(text)) continue;
    const from = command.lastIndex;
    const close = closingBrace(text, from, limit);
    const start = text.lastIndexOf("\\", at);
    if (close >= 0) boxes.push({ start, end: close + 1, content: text.slice(from, close) });
    else if (boxes.length === 0) cut = start;
    limit = start;
  }
  return { boxes, cut };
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

/** `\boxed{7} ducks and \boxed{12} goats`, with the labels. */
function labelledRow(text: string, boxes: readonly Box[]): string | undefined {
  let count = 1;
  while (count < boxes.length && labelledSeparator(text, boxes[count]!, boxes[count - 1]!)) count++;
  if (count === 1) return undefined;
  const items = boxes
    .slice(0, count)
    .map(({ content, end }) => `${content.trim()} \\text{${labelAfter(text, end)}}`);
  return items.reverse().join(", ");
}

/** `\boxed{5} cents` keeps its unit, so that it is not $5. Other units after a box are left out. */
function withMoney(answer: string, text: string, { end }: Box): string {
  const money = otherMoneyAfter(text, end);
  return money !== "" && /^[\d.,]+$/.test(answer) ? `${answer} \\text{ ${money}}` : answer;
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
  const plain = gap.replace(/\\(?:[A-Za-z]+|.)|[${}]/gs, " ");
  const words: string[] = plain.toLowerCase().match(/[a-z]{2,}/g) ?? [];
  if (words.includes("or") && words.length <= 3) return " or ";
  if (/\.\s/.test(plain)) return undefined;
  if (words.length > 0) return words.at(-1) === "and" && words.length <= 4 ? ", " : undefined;
  return /^\s*(?:[,;]|$)/.test(plain) ? ", " : undefined;
}
