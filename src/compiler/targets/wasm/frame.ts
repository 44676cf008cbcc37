/** How kernels find their data: each is called with the address of a table of 32-bit words. */

import type { Level } from "../../../parser/syntax.js";
import { levelsBetween } from "../../levels.js";
import type { PlanNode } from "../../plan/nodes.js";
import type { Plan } from "../../plan/plan.js";
import type { Routine } from "./encode.js";
import { i32, type Code } from "./instructions.js";

/** The words of a stage's frame. */
export const FRAME = {
  /** A kernel sets this to 1 when a check fails. */
  fault: 0,
  /** The addresses of the offsets at which each unit's elements of this level start. */
  starts: { group: 1, episode: 2, step: 3, token: 4 },
  /** The address of the column in slot 0. The other slots follow. */
  columns: 5,
} as const;

/** The words of the logits kernel's frame. */
export const LOGITS_FRAME = {
  rows: 0,
  vocabulary: 1,
  summaries: { entropy: 2, top1: 3, top2: 4, choices: 5 },
  length: 6,
} as const;

/** Kernels read, but never use, up to this many bytes on either side of a column. */
export const PADDING = 16;

export function wordOf(routine: Routine, word: number): Code {
  return routine.invariant("i32", i32.load(routine.frame, 4 * word));
}

export function addressOf(routine: Routine, plan: Plan, column: PlanNode): Code {
  return wordOf(routine, FRAME.columns + plan.slots.get(column)!);
}

/** The offset of the element at `index` in a column of 64-bit floats. */
export function inBytes(index: Code): Code {
  return i32.shl(index, i32.const(3));
}

/** The address of the offset at which the parent at `index` has its first element of `level`. */
export function startAddress(routine: Routine, level: Level, index: Code): Code {
  const starts = wordOf(routine, FRAME.starts[level as Exclude<Level, "batch">]);
  return i32.add(starts, i32.shl(index, i32.const(2)));
}

/** The index of the first element at `fine` of the unit that has `index` at `coarse`. */
export function firstElement(routine: Routine, coarse: Level, index: Code, fine: Level): Code {
  const descend = (parent: Code, level: Level): Code =>
    i32.load(startAddress(routine, level, parent));
  return levelsBetween(coarse, fine).reduce(descend, index);
}
