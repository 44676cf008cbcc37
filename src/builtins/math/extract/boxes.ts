/** Finds the last `\boxed{…}` commands of a text, scanning backward in linear time. */

import { closingBrace } from "./braces.js";
import { labelAfter, labelledSeparator, otherMoneyAfter } from "./labels.js";

interface Box {
  /** The index of the command's backslash. */
  readonly start: number;
  /** The index after the closing brace. */
  readonly end: number;
  readonly content: string;
}

export interface BoxedAnswer {
  /** The content of the last box or row of boxes, or undefined if no box is complete. */
  readonly answer: string | undefined;
  /** The text after the last complete box, up to any box that is cut off. */
  readonly after: string;
  readonly cutOff: boolean;
}

/** These patterns match at the letters "box", where the backward search stops. */
const BOXED = /(?<=\\)boxed ?\{/y;
const ANY_BOX = /(?:(?<=\\)boxed|(?<=\\f)box|(?<=\\frame)box) ?\{/y;

/** The content of a box that the text only mentions, as in "put it in \boxed{}". */
const BLANK_BOX = /^(?:[\s.…]|\\[ ,;]|\\q?quad|\\[lc]?dots|\\text\{ ?\}){0,8}$/;

const MAX_BOXES_IN_ROW = 64;
const MAX_BOX_GAP = 80;

/** The content of the last complete `\boxed{…}`, or "". */
export function boxed(text: string): string {
  return lastBoxes(text, BOXED, 1).boxes[0]?.content ?? "";
}

/**
 * Reads the last box that is not blank. Several boxes in a row are one list, so
 * `\boxed{1} or \boxed{2}` is neither 1 nor 2.
 */
export function boxedAnswer(text: string): BoxedAnswer {
  const { boxes: all, cut } = lastBoxes(text, ANY_BOX, MAX_BOXES_IN_ROW);
  const filled = all.filter((box) => !BLANK_BOX.test(box.content));
  const boxes = filled.length > 0 ? filled : all;
  return {
    answer:
      boxes.length === 0
        ? undefined
        : (labelledRow(text, boxes) ?? withMoney(rowOfBoxes(text, boxes), text, boxes[0]!)),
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

/** Reads `\boxed{7} ducks and \boxed{12} goats` as a list with its labels. */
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

function rowOfBoxes(text: string, boxes: readonly Box[]): string {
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

/** The list separator that the text between two boxes stands for, if they are in one row. */
function joinerOf(gap: string): string | undefined {
  if (gap.length > MAX_BOX_GAP) return undefined;
  const plain = gap.replace(/\\(?:[A-Za-z]+|.)|[${}]/gs, " ");
  const words: string[] = plain.toLowerCase().match(/[a-z]{2,}/g) ?? [];
  if (words.includes("or") && words.length <= 3) return " or ";
  if (/\.\s/.test(plain)) return undefined;
  if (words.length > 0) return words.at(-1) === "and" && words.length <= 4 ? ", " : undefined;
  return /^\s*(?:[,;]|$)/.test(plain) ? ", " : undefined;
}
