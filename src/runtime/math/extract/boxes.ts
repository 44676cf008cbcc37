/** Finds `\boxed{…}` from the end of a text, reading each character a bounded number of times. */

export interface Box {
  /** Where the command's backslash stands. */
  readonly start: number;
  /** Just past the closing brace. */
  readonly end: number;
  readonly content: string;
}

/** Where each match of a global pattern starts and ends. */
type Openings = readonly number[];

const BOXED = /\\boxed ?\{/g;
const ANY_BOX = /\\(?:boxed|fbox|framebox) ?\{/g;

const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** What the last complete `\boxed{…}` holds, or "". */
export function boxed(text: string): string {
  const [last] = lastBoxes(text, openings(text, BOXED), 1);
  return last?.content ?? "";
}

function openings(text: string, pattern: RegExp): Openings {
  const ends: number[] = [];
  pattern.lastIndex = 0;
  while (pattern.test(text)) ends.push(pattern.lastIndex);
  return ends;
}

function lastBoxes(text: string, opened: Openings, count: number): Box[] {
  const boxes: Box[] = [];
  let limit = text.length;
  for (let index = opened.length - 1; index >= 0 && boxes.length < count; index--) {
    const from = opened[index]!;
    const start = text.lastIndexOf("\\", from - 1);
    const close = closingBrace(text, from, limit);
    if (close >= 0) boxes.push({ start, end: close + 1, content: text.slice(from, close) });
    limit = start;
  }
  return boxes;
}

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

export function anyBox(text: string): string {
  return lastBoxes(text, openings(text, ANY_BOX), 1)[0]?.content ?? "";
}
