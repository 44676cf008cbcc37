/** The outer loops of a pass: one for each coarser level whose values the innermost loop uses. */

import type { Level } from "../../../parser/syntax.js";
import type { Routine } from "./encode.js";
import { firstElement } from "./frame.js";
import { i32, type Code } from "./instructions.js";

/** The elements `from <= index < to` of a level. */
export interface Range {
  readonly level: Level;
  readonly from: Code;
  readonly to: Code;
}

/** The groups that a routine is called for. */
export function wholeRange(routine: Routine): Range {
  return { level: "group", from: routine.first, to: routine.last };
}

/** The elements at `level` of the units in `range`. */
export function narrow(routine: Routine, range: Range, level: Level): Range {
  if (level === "batch") return { level, from: i32.const(0), to: i32.const(1) };
  const first = (index: Code): Code =>
    routine.let("i32", firstElement(routine, range.level, index, level));
  return { level, from: first(range.from), to: first(range.to) };
}

/** Runs `body` for each unit of `level` in `range`, with the range that holds that unit alone. */
export function forEach(
  routine: Routine,
  range: Range,
  level: Level,
  body: (unit: Range) => void,
): void {
  const { from, to } = narrow(routine, range, level);
  const index = routine.let("i32", from);
  const following = i32.add(index, i32.const(1));
  routine.while(i32.less(index, to), () => {
    body({ level, from: index, to: following });
    routine.set(index, following);
  });
}
