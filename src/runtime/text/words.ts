const WORD = /\P{White_Space}+/gu;
const SPACE = /\p{White_Space}/u;

export function contains(text: string, part: string): boolean {
  return part !== "" && text.includes(part);
}

export function chars(text: string): number {
  return Array.from(text).length;
}

export function words(text: string): number {
  return text.match(WORD)?.length ?? 0;
}

export function lower(text: string): string {
  return text.toLowerCase();
}

export function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.test(text[start]!)) start++;
  while (start < end && SPACE.test(text[end - 1]!)) end--;
  return text.slice(start, end);
}

export function repetition(text: string, n: number): number {
  if (!Number.isInteger(n) || n < 1) return NaN;
  const list = lower(text).match(WORD) ?? [];
  const all = list.length - n + 1;
  if (all < 1) return 0;
  const grams = Array.from({ length: all }, (_, at) => list.slice(at, at + n).join(" "));
  return 1 - new Set(grams).size / all;
}

export function overlap(a: readonly string[], b: readonly string[]): number {
  const unused = new Map<string, number>();
  for (const item of a) unused.set(item, (unused.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of b) {
    const left = unused.get(item) ?? 0;
    if (left === 0) continue;
    unused.set(item, left - 1);
    shared++;
  }
  return shared;
}
