/**
 * Alphabet compression: partitions the code points into equivalence classes, called symbols. Two
 * code points share a symbol if nothing in the pattern tells them apart. Most patterns have about a
 * dozen symbols.
 */

import {
  LINE_END,
  LINE_START,
  NO_WORD_BOUNDARY,
  TEXT_END,
  TEXT_START,
  WORD_BOUNDARY,
  type Program,
  type Ranges,
} from "./program.js";

export interface Alphabet {
  /** The first code point of each run. A run is a range of code points that share a symbol. */
  readonly starts: Int32Array;
  /** The symbol of each run. */
  readonly symbols: Int32Array;
  /** A lookup table of the symbols of the first 256 code points. */
  readonly latin: Int32Array;
  /** A representative code point for each symbol. */
  readonly representatives: readonly number[];
}

/** The kinds of character. Assertions such as `^` and `\b` depend only on these. */
export const EDGE = 0;
const NEWLINE = 1;
const WORD = 2;
const OTHER = 3;

/** The symbol for a position outside the text. */
export const NO_SYMBOL = 0;

const NEWLINES: Ranges = [0x0a, 0x0a];
const WORD_CHARACTERS: Ranges = [0x30, 0x39, 0x41, 0x5a, 0x5f, 0x5f, 0x61, 0x7a];

const ASCII_KINDS = new Uint8Array(0x80).map((_, codePoint) => {
  if (includes(NEWLINES, codePoint)) return NEWLINE;
  return includes(WORD_CHARACTERS, codePoint) ? WORD : OTHER;
});

export function buildAlphabet(program: Program): Alphabet {
  const sets = distinctSets(program);
  const starts = runStarts(sets);

  const representatives = [-1];
  const symbolOfPart = new Map<number, number>();
  const symbols = partition(starts, sets).map((part, run) => {
    if (!symbolOfPart.has(part)) {
      symbolOfPart.set(part, representatives.length);
      representatives.push(starts[run]!);
    }
    return symbolOfPart.get(part)!;
  });

  const latin = new Int32Array(256);
  for (let run = 0; starts[run]! < latin.length; run++) {
    latin.fill(symbols[run]!, starts[run]);
  }
  return { starts, symbols, latin, representatives };
}

export function symbolOf(alphabet: Alphabet, codePoint: number): number {
  return alphabet.symbols[lastAtMost(alphabet.starts, codePoint)]!;
}

/** The kind of a code point. Pass -1 for the edge of the text. */
export function kindOf(codePoint: number): number {
  if (codePoint < 0) return EDGE;
  return codePoint < 0x80 ? ASCII_KINDS[codePoint]! : OTHER;
}

/** The assertions that are true between characters of two kinds, as a bit set. */
export function conditionsBetween(before: number, after: number): number {
  const isBoundary = (before === WORD) !== (after === WORD);
  let satisfied = isBoundary ? WORD_BOUNDARY : NO_WORD_BOUNDARY;

  if (before === EDGE) satisfied |= TEXT_START | LINE_START;
  if (before === NEWLINE) satisfied |= LINE_START;
  if (after === EDGE) satisfied |= TEXT_END | LINE_END;
  if (after === NEWLINE) satisfied |= LINE_END;
  return satisfied;
}

export function includes(ranges: Ranges, codePoint: number): boolean {
  const at = lastAtMost(ranges, codePoint);
  return at % 2 === 0 || ranges[at] === codePoint;
}

/** Binary search for the index of the last entry that is at most `value`, or -1. */
function lastAtMost(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function distinctSets({ instructions }: Program): Ranges[] {
  const sets = new Set([NEWLINES, WORD_CHARACTERS]);
  for (const instruction of instructions) {
    if (instruction.op === "read") sets.add(instruction.ranges);
  }
  return [...sets];
}

/** Splits the code points into runs wherever a set begins or ends. */
function runStarts(sets: readonly Ranges[]): Int32Array {
  const starts = new Set([0, 256]);
  for (const ranges of sets) {
    for (let at = 0; at < ranges.length; at += 2) {
      starts.add(ranges[at]!).add(ranges[at + 1]! + 1);
    }
  }
  return Int32Array.from(starts).sort();
}

/** Partition refinement: two runs get the same number if they belong to the same sets. */
function partition(starts: Int32Array, sets: readonly Ranges[]): Int32Array {
  const parts = new Int32Array(starts.length);
  let count = 1;

  for (const ranges of sets) {
    const splits = new Map<number, number>();
    for (let at = 0; at < ranges.length; at += 2) {
      const first = lastAtMost(starts, ranges[at]!);
      const last = lastAtMost(starts, ranges[at + 1]!);

      for (let run = first; run <= last; run++) {
        const part = parts[run]!;
        if (!splits.has(part)) splits.set(part, count++);
        parts[run] = splits.get(part)!;
      }
    }
  }
  return parts;
}
