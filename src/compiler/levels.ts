/**
 * The order of levels, from `batch` (coarsest) to `token` (finest). Where two levels meet, as in a
 * reduction, a member of the finer one is called an element and a member of the coarser one a unit.
 */

import { LEVELS, type Level } from "../parser/syntax.js";

function depthOf(level: Level): number {
  return LEVELS.indexOf(level);
}

export function isFiner(level: Level, than: Level): boolean {
  return depthOf(level) > depthOf(than);
}

export function finest(levels: readonly Level[]): Level {
  return levels.reduce((result, level) => (isFiner(level, result) ? level : result), "batch");
}

/** The levels finer than `coarse`, down to and including `fine`. */
export function levelsBetween(coarse: Level, fine: Level): Level[] {
  return LEVELS.slice(depthOf(coarse) + 1, depthOf(fine) + 1);
}
