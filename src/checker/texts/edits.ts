/**
 * For each text built-in, edits of its first operand that may make it give a wanted value.
 * They are guesses, the most readable first, and keep what they can of the operand.
 */

import type { TextFunction } from "../../compiler/text-functions.js";
import type { Opaque } from "../../runtime/columns.js";
import { boxed, finalAnswer } from "../../runtime/math/index.js";
import { compilePattern } from "../../runtime/text/pattern.js";
import { chars, lower, repetition, trim, words } from "../../runtime/text/words.js";
import { samplesOf } from "./samples.js";

type List = readonly string[];

/** Takes the wanted value, then the built-in's operands as they stand. */
type Edit = (...values: never[]) => Iterable<Opaque>;

/** A wish for more characters, words, matches or items gets this many. */
export const HIGHEST_COUNT = 100_000;
/** A piece is repeated up to this many characters. */
const LONGEST_RUN = 400_000;

const SEPARATORS = [" ", "", "\n", ","];
const MOST_SEAMS = 6;
/** Inside a tag, a brace or a fence: where a text with a fixed beginning and end can grow. */
const SEAM = /(?<=[>{\n])|(?=[<}])/g;

export const EDITS: Readonly<Record<TextFunction, Edit>> = {
  contains: (wanted: number, text: string, part: string) =>
    wanted ? additions(text, part) : [text.replaceAll(part, ""), ""],
  *matches(wanted: number, text: string, pattern: string) {
    if (wanted) yield* withMatches(1, text, pattern);
    else yield compilePattern(pattern).replace(text, "");
    // An empty match, or one that is anchored, comes and goes with what stands around it.
    for (const filler of ["x", "1", "."]) yield* additions(text, filler);
    yield "";
  },
  count_matches: withMatches,
  *extract(wanted: string, text: string, pattern: string) {
    const compiled = compilePattern(pattern);
    yield* swaps(text, compiled.extract(text), wanted);
    for (const [before, , after] of samplesOf(pattern, true)) {
      yield* additions(text, before + wanted + after);
    }
    yield compiled.replace(text, "");
  },
  *find_all(wanted: List, text: string, pattern: string) {
    const found = compilePattern(pattern).findAll(text);
    const grows = found.every((item, at) => item === wanted[at]);
    for (const [before, , after] of samplesOf(pattern, true).slice(0, 2)) {
      if (wanted.length * (before + after).length > LONGEST_RUN) continue;
      const matches = wanted.map((item) => before + item + after);
      for (const separator of SEPARATORS) {
        if (grows) yield* additions(text, matches.slice(found.length).join(separator));
        yield matches.join(separator);
      }
    }
  },
  replace: (wanted: string, text: string, pattern: string, replacement: string) =>
    carried(wanted, text, compilePattern(pattern).replace(text, replacement)),
  lower: (wanted: string, text: string) => [
    ...carried(wanted, text, lower(text)),
    wanted.toUpperCase(),
  ],
  trim: (wanted: string, text: string) => [...carried(wanted, text, trim(text)), ` ${wanted}`],
  *boxed(wanted: string, text: string) {
    yield* swaps(text, boxed(text), wanted);
    yield* additions(text, `\\boxed{${wanted}}`);
  },
  *final_answer(wanted: string, text: string) {
    yield* swaps(text, finalAnswer(text), wanted);
    yield* additions(text, `Answer: ${wanted}`);
    yield* additions(text, `\\boxed{${wanted}}`);
  },
  *size(wanted: number, list: List) {
    if (wanted < list.length) yield* [list.slice(0, wanted), list.slice(list.length - wanted)];
    else for (const stem of "xy") yield list.concat(numbered(stem, list.length, wanted));
  },
  overlap(wanted: number, list: List, other: List) {
    const shared = new Set(other);
    return [other.slice(0, wanted).concat(list.filter((item) => !shared.has(item)))];
  },
  to_number: (wanted: number, text: string) =>
    Number.isNaN(wanted) ? [...additions(text, "x"), ""] : [String(wanted)],
  *math_equal(wanted: number, _text: string, other: string) {
    if (!wanted) yield* ["1", "2", ""];
    else if (other !== "") yield* [other, `(${other})`, `${other}.0`, "2/2"];
  },
  *chars(wanted: number, text: string) {
    const lacking = wanted - chars(text);
    if (lacking < 0) {
      const points = [...text];
      yield* [points.slice(0, wanted).join(""), points.slice(-lacking).join("")];
      yield text.replaceAll(" ", "");
      return;
    }
    if (text !== "") yield `${text} ${run(lacking - 1, "x")}`;
    for (const filler of ["x", " ", "1", text.slice(-1)]) {
      yield* additions(text, run(lacking, filler), [""]);
    }
  },
  *words(wanted: number, text: string) {
    const found = text.match(/\S+/g) ?? [];
    if (wanted < found.length) {
      yield found.slice(0, wanted).join(" ");
      yield found.slice(0, wanted).join(" ") + found.slice(wanted).join("");
      yield found.slice(found.length - wanted).join(" ");
    }
    for (const filler of "x1") yield* additions(text, run(wanted - words(text), filler, " "));
  },
  *repetition(wanted: number, text: string, n: number) {
    const unpadded = text.slice(0, text.search(/(?<! x)(?: x)*$/));
    const grams = words(text) - n + 1;
    for (const base of [unpadded, ""]) yield* withRepeats(wanted, base, n, grams);
  },
};

/** How far a share of repeats may lie from the wanted one. */
export function toleranceOf(share: number): number {
  return Math.min(0.005, share / 10);
}

/** Adds samples of the pattern, after taking out its matches if there are too many. */
export function* withMatches(
  wanted: number,
  text: string,
  pattern: string,
  filled = false,
): Iterable<string> {
  const compiled = compilePattern(pattern);
  const base = compiled.count(text) > wanted ? compiled.replace(text, "") : text;
  const lacking = wanted - compiled.count(base);
  if (lacking <= 0) yield* [base, ""];
  for (const sample of lacking > 0 ? samplesOf(pattern, filled) : []) {
    for (const separator of lacking > 1 ? SEPARATORS : [""]) {
      yield* additions(base, run(lacking, sample.join(""), separator));
    }
  }
}

/**
 * Adds new words, and then one word again and again: each copy beyond `n` repeats an n-gram.
 * It tries for a text of `grams` n-grams, and then for the shortest that comes near the share.
 */
function* withRepeats(share: number, base: string, n: number, grams: number): Iterable<string> {
  const length = words(base);
  const repeats = Math.round(repetition(base, n) * (length - n + 1));
  const added = (total: number): number => Math.min(Math.round(share * total), total - 1) - repeats;
  const fresh = (total: number): number => total - 1 - length - added(total);
  const fits = (total: number): boolean => added(total) >= 0 && fresh(total) >= 0;
  const isNear = (total: number): boolean =>
    Math.abs((added(total) + repeats) / total - share) <= toleranceOf(share);

  let fewest = 1;
  while (fewest < HIGHEST_COUNT && !(fits(fewest) && isNear(fewest))) fewest++;
  for (const total of [grams, fewest].filter(fits)) {
    const tail = [...numbered("w", length, length + fresh(total)), run(added(total) + n, "x", " ")];
    yield* additions(base, tail.join(" "), [" "]);
  }
}

/** The text with a piece after it, before it or inside it, and last the piece alone. */
function* additions(text: string, piece: string, separators = SEPARATORS): Iterable<string> {
  for (const separator of text === "" ? [] : separators) {
    yield* [text + separator + piece, piece + separator + text];
  }
  let seams = 0;
  for (const { index } of text.matchAll(SEAM)) {
    if (++seams > MOST_SEAMS) break;
    const [before, after] = [text.slice(0, index), text.slice(index)];
    yield before + piece + after;
    if (separators.includes(" ")) yield `${before} ${piece}${after}`;
  }
  yield piece;
}

/** The text with `wanted` in the place of the last or the first `part`. */
function swaps(text: string, part: string, wanted: string): Iterable<string> {
  if (part === "") return additions(text, wanted, [""]);
  return [...new Set([text.lastIndexOf(part), text.indexOf(part)])].map(
    (at) => text.slice(0, at) + wanted + text.slice(at + part.length),
  );
}

/** Where `wanted` adds to what a text was turned into, the same is added to the text. */
function* carried(wanted: string, text: string, turned: string): Iterable<string> {
  if (wanted.startsWith(turned)) yield text + wanted.slice(turned.length);
  if (wanted.endsWith(turned)) yield wanted.slice(0, wanted.length - turned.length) + text;
  yield wanted;
}

/** `count` copies of a piece. */
function run(count: number, piece: string, separator = ""): string {
  const copies = Math.min(count, Math.ceil(LONGEST_RUN / (piece + separator).length));
  return copies >= 1 && piece !== "" ? piece + (separator + piece).repeat(copies - 1) : "";
}

/** Words that differ from each other, as in `x3 x4 x5`. */
function numbered(stem: string, from: number, to: number): string[] {
  return Array.from({ length: to - from }, (_, at) => `${stem}${from + at + 1}`);
}
