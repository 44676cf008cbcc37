import type { Plan } from "../../compiler/plan/plan.js";
import { firstWhere, type Shape } from "../columns/shape.js";

/** Counts the elements of the groups before one. Tokens count only where a column has them. */
export function groupWork({ starts }: Shape, { slots }: Plan): (group: number) => number {
  const { episode, step, token } = starts;
  const hasTokens = [...slots.keys()].some(({ level }) => level === "token");
  return (group) => {
    const steps = step[episode[group]!]!;
    return episode[group]! + steps + (hasTokens ? token[steps]! : 0);
  };
}

/**
 * Cuts `count` items into runs of about `size` work each, and gives their bounds. `workBefore`
 * says how much work the items before an index are.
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
