/**
 * A prefilter that skips the text before the first possible match.
 *
 * The prefilter is a JavaScript RegExp made of a few character classes in a row, which V8 searches
 * for in native code. It has no alternation or repetition, so it takes at most `MAX_PREFIX_LENGTH`
 * steps at each position.
 */

import { epsilonTargets, type Program, type Ranges } from "./program.js";

const MAX_PREFIX_LENGTH = 12;

/** A class with more ranges than this is slow to compile, and filters out little. */
const MAX_RANGES = 64;

/** A code point below this is a single UTF-16 code unit, and never half of a surrogate pair. */
const FIRST_SURROGATE = 0xd800;

/** A RegExp that matches wherever a match of the program starts. It may have false positives. */
export function buildPrefilter(program: Program): RegExp | undefined {
  let source = "";
  let frontier = [program.start];

  for (let length = 0; length < MAX_PREFIX_LENGTH; length++) {
    const reads = nextReads(program, frontier);
    const characters = reads && printClass(reads.map((read) => read.ranges));
    if (!reads || !characters) break;

    source += characters;
    frontier = reads.map((read) => read.next);
  }
  return source === "" ? undefined : new RegExp(source);
}

/** The reads that can come next, or undefined if the match can end without another read. */
function nextReads(
  { instructions }: Program,
  frontier: readonly number[],
): { ranges: Ranges; next: number }[] | undefined {
  const reached = new Set(frontier);
  const reads = [];

  for (const at of reached) {
    const instruction = instructions[at]!;
    if (instruction.op === "match") return undefined;
    if (instruction.op === "read") reads.push(instruction);
    for (const branch of epsilonTargets(instruction)) reached.add(branch);
  }
  return reads;
}

/**
 * The union of `sets` as a JavaScript character class, or undefined if it is large or reaches the
 * surrogates.
 */
function printClass(sets: readonly Ranges[]): string | undefined {
  const parts = new Set<string>();

  for (const ranges of sets) {
    for (let at = 0; at < ranges.length; at += 2) {
      const first = ranges[at]!;
      const last = ranges[at + 1]!;
      if (last >= FIRST_SURROGATE) return undefined;

      parts.add(first === last ? escape(first) : `${escape(first)}-${escape(last)}`);
      if (parts.size > MAX_RANGES) return undefined;
    }
  }

  // V8 has a faster search for plain characters.
  const union = [...parts].join("");
  return union.length === escape(0).length ? union : `[${union}]`;
}

function escape(unit: number): string {
  return `\\u${unit.toString(16).padStart(4, "0")}`;
}
