/**
 * Cuts a batch into tiles: ranges of groups or rows that one thread or workgroup takes at a time.
 */

import type { Plan } from "../../compiler/plan/plan.js";
import { firstWhere, type Shape } from "../columns/shape.js";

/**
 * Returns a function that counts the elements before a group. Tokens count only if the plan has a
 * column at token level.
 */
export function groupWork({ starts }: Shape, { slots }: Plan): (group: number) => number {
  const { episode, step, token } = starts;
  const hasTokens = [...slots.keys()].some(({ level }) => level === "token");
  return (group) => {
    const steps = step[episode[group]!]!;
    return episode[group]! + steps + (hasTokens ? token[steps]! : 0);
  };
}

/**
 * Cuts `count` items into tiles of about `size` work each, and returns their bounds. `workBefore`
 * is the prefix sum of the items' work.
 */
export function cutIntoTiles(
  count: number,
  workBefore: (index: number) => number,
  size: number,
): Int32Array {
  const bounds = [0];
  for (let from = 0; from < count; bounds.push(from)) {
    const enough = workBefore(from) + size;
    from = firstWhere(from + 1, count, (index) => workBefore(index) >= enough);
  }
  return Int32Array.from(bounds);
}
