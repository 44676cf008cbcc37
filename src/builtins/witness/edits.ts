/** Ways to edit a text, from which the built-ins' witness hints are made. */

/** A target of more characters, words, matches or items is lowered to this. */
export const HIGHEST_COUNT = 100_000;
/** A piece is repeated up to this many characters. */
export const LONGEST_RUN = 400_000;

export const SEPARATORS = [" ", "", "\n", ","];

/** Just inside a tag, a brace or a fence, where a text with a fixed beginning and end can grow. */
const INSERTION_POINT = /(?<=[>{\n])|(?=[<}])/g;
const MOST_INSERTION_POINTS = 6;

/** The text with a piece after it, before it or inside it, and last the piece alone. */
export function* additions(text: string, piece: string, separators = SEPARATORS): Iterable<string> {
  for (const separator of text === "" ? [] : separators) {
    yield* [text + separator + piece, piece + separator + text];
  }
  let points = 0;
  for (const { index } of text.matchAll(INSERTION_POINT)) {
    if (++points > MOST_INSERTION_POINTS) break;
    const [before, after] = [text.slice(0, index), text.slice(index)];
    yield before + piece + after;
    if (separators.includes(" ")) yield `${before} ${piece}${after}`;
  }
  yield piece;
}

/** The text with `target` in the place of the last or the first `part`. */
export function swaps(text: string, part: string, target: string): Iterable<string> {
  if (part === "") return additions(text, target, [""]);
  return [...new Set([text.lastIndexOf(part), text.indexOf(part)])].map(
    (at) => text.slice(0, at) + target + text.slice(at + part.length),
  );
}

/**
 * Given that a built-in turns `text` into `result`, adds to `text` whatever `target` adds to
 * `result`.
 */
export function* carriedOver(target: string, text: string, result: string): Iterable<string> {
  if (target.startsWith(result)) yield text + target.slice(result.length);
  if (target.endsWith(result)) yield target.slice(0, target.length - result.length) + text;
  yield target;
}

/** `count` copies of a piece. */
export function repeated(count: number, piece: string, separator = ""): string {
  const copies = Math.min(count, Math.ceil(LONGEST_RUN / (piece + separator).length));
  return copies >= 1 && piece !== "" ? piece + (separator + piece).repeat(copies - 1) : "";
}

/** Words that differ from each other, as in `x3 x4 x5`. */
export function numbered(stem: string, from: number, to: number): string[] {
  return Array.from({ length: to - from }, (_, at) => `${stem}${from + at + 1}`);
}
