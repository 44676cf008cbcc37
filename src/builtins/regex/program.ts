/**
 * A pattern as a graph of instructions.
 *
 * re2js compiles it. The numbering of its instructions is not
 * a public interface, so its version must stay pinned.
 */

import { RE2JS } from "re2js";
import { parsePattern } from "./syntax.js";

/** Code points, as sorted pairs of first and last. */
export type Ranges = ArrayLike<number>;

/** A fork prefers `next` to `other`. */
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

/** The marks: the two ends of the first group. */
export const GROUP_START = 1;
export const GROUP_END = 2;

/** The conditions that an `assert` can ask for. */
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

/** By capture slot. The first two slots belong to the whole match. */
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

/** Where an instruction leads without reading, best first. */
export function branches(instruction: Instruction): number[] {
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

/** Whether an instruction lets a path through where `holding` is true. */
export function isOpen(instruction: Instruction, holding: number): boolean {
  if (instruction.op !== "assert") return true;
  return (instruction.conditions & ~holding) === 0;
}

function compileWithRe2(source: string): { inst: Re2Instruction[]; start: number } {
  const set = parsePattern(source);
  set.compile();
  return set.prog;
}

/** Without a mark, only re2js can tell: `(a){0}b` has a group that compiles to nothing. */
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

/** At most one entry for each letter that has a case. */
const casesOf = new Map<number, Ranges>();

/**
 * A letter in all its cases, by re2js's own tables.
 * Beside U+0000 it stays a class, whose ranges are spelled out.
 */
function allCases(letter: number): Ranges {
  let cases = casesOf.get(letter);
  if (!cases) {
    const source = `(?i)[\\x00\\x{${letter.toString(16)}}]`;
    const { inst, start } = compileWithRe2(source);
    cases = inst[start]!.runes.slice(2);
    casesOf.set(letter, cases);
  }
  return cases;
}
