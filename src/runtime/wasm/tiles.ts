import { firstWhere } from "../shape.js";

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
