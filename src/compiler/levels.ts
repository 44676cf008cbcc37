import { LEVELS, type Level } from "../parser/syntax.js";

function depthOf(level: Level): number {
  return LEVELS.indexOf(level);
}

export function isFiner(level: Level, than: Level): boolean {
  return depthOf(level) > depthOf(than);
}

export function finest(levels: readonly Level[]): Level {
  return levels.reduce((found, level) => (isFiner(level, found) ? level : found), "batch");
}

/** The levels finer than `coarse`, down to and including `fine`. */
export function levelsBetween(coarse: Level, fine: Level): Level[] {
  return LEVELS.slice(depthOf(coarse) + 1, depthOf(fine) + 1);
}
