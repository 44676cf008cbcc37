/**
 * A pattern as an NFA: a graph of instructions, as in RE2.
 *
 * re2js compiles the pattern. Its opcodes are not a public interface, so its version must stay
 * pinned.
 */

import { RE2JS } from "re2js";
import { parsePattern } from "./syntax.js";

/** A set of code points, as sorted pairs of the first and last of each range. */
export type Ranges = ArrayLike<number>;

/**
 * `read` consumes a character, `fork` prefers `next` to `other`, `assert` tests the position, and
 * `mark` records an end of the first capture group.
 */
export type Instruction =
  | { op: "read"; next: number; ranges: Ranges }
  | { op: "fork"; next: number; other: number }
  | { op: "assert"; next: number; conditions: number }
  | { op: "mark"; next: number; marks: number }
  | { op: "match" }
  | { op: "fail" };

export interface Program {
  readonly instructions: readonly Instruction[];
  readonly start: number;
  readonly match: number;
  readonly hasGroup: boolean;
}

/** The bits of a `mark`: the two ends of the first capture group. */
export const GROUP_START = 1;
export const GROUP_END = 2;

/** The bits of an `assert`'s conditions. The values are re2js's. */
export const LINE_START = 1;
export const LINE_END = 2;
export const TEXT_START = 4;
export const TEXT_END = 8;
export const WORD_BOUNDARY = 16;
export const NO_WORD_BOUNDARY = 32;

interface Re2Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  readonly runes: Int32Array;
}

const RE2 = {
  alternative: 1,
  capture: 3,
  emptyWidth: 4,
  fail: 5,
  match: 6,
  nothing: 7,
  runes: 8,
  oneRune: 9,
  anyRune: 10,
  anyButNewline: 11,
};

/** The mark for each capture slot. The first two slots belong to the whole match. */
const MARKS = [0, 0, GROUP_START, GROUP_END];

export function compileProgram(source: string): Program {
  const { inst, start } = compileWithRe2(source);
  const instructions = inst.map(translate);

  return {
    instructions,
    start,
    match: instructions.findIndex(({ op }) => op === "match"),
    hasGroup: hasGroup(source, instructions),
  };
}

/** The instructions that this one leads to without reading a character, in order of priority. */
export function epsilonTargets(instruction: Instruction): number[] {
  switch (instruction.op) {
    case "fork":
      return [instruction.next, instruction.other];
    case "assert":
    case "mark":
      return [instruction.next];
    default:
      return [];
  }
}

/** Whether a path may pass an instruction at a position that has the `satisfied` conditions. */
export function canPass(instruction: Instruction, satisfied: number): boolean {
  if (instruction.op !== "assert") return true;
  return (instruction.conditions & ~satisfied) === 0;
}

function compileWithRe2(source: string): { inst: Re2Instruction[]; start: number } {
  const set = parsePattern(source);
  set.compile();
  return set.prog;
}

/** If no instruction marks a group, asks re2js: `(a){0}b` has a group that compiles to nothing. */
function hasGroup(source: string, instructions: readonly Instruction[]): boolean {
  const isMarked = instructions.some((each) => each.op === "mark" && each.marks !== 0);
  return isMarked || (source.includes("(") && RE2JS.compile(source).groupCount() > 0);
}

function translate({ op, out: next, arg, runes }: Re2Instruction): Instruction {
  switch (op) {
    case RE2.alternative:
      return { op: "fork", next, other: arg };
    case RE2.capture:
      return { op: "mark", next, marks: MARKS[arg] ?? 0 };
    case RE2.nothing:
      return { op: "mark", next, marks: 0 };
    case RE2.emptyWidth:
      return { op: "assert", next, conditions: arg };
    case RE2.oneRune:
      return { op: "read", next, ranges: [runes[0]!, runes[0]!] };
    case RE2.runes:
    case RE2.anyRune:
    case RE2.anyButNewline: {
      const ignoresCase = runes.length === 1;
      const ranges = ignoresCase ? allCases(runes[0]!) : runes;
      return { op: "read", next, ranges };
    }
    case RE2.match:
      return { op: "match" };
    case RE2.fail:
      return { op: "fail" };
    default:
      throw new Error(`re2js compiled an unknown instruction: ${op}`);
  }
}

/** A cache for `allCases`, with at most one entry for each cased letter. */
const caseCache = new Map<number, Ranges>();

/**
 * All case variants of a letter, according to re2js's tables. Compiling the letter in a class with
 * U+0000 makes re2js list the variants as ranges.
 */
function allCases(letter: number): Ranges {
  let cases = caseCache.get(letter);
  if (!cases) {
    const source = `(?i)[\\x00\\x{${letter.toString(16)}}]`;
    const { inst, start } = compileWithRe2(source);
    cases = inst[start]!.runes.slice(2);
    caseCache.set(letter, cases);
  }
  return cases;
}
