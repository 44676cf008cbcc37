/** Values for the unknowns of a world, from which its rollouts follow. */

import { isFiner } from "../../compiler/levels.js";
import type { Unit } from "../model/world.js";
import { nearest } from "../numbers/simplest.js";
import type { Point, Term } from "../terms/term.js";

/** The elements of a crowd take an unknown's values in turn. One that is left out is plain. */
export type Assignment = ReadonlyMap<Term, readonly number[]>;

/** What an unknown is when nothing depends on it. */
export type Plain = (unknown: Term) => number;

export function assignmentAt(point: Point): Assignment {
  return new Map([...point].map(([unknown, value]) => [unknown, [value]]));
}

/** Zero, but one for the counts of steps and tokens: an episode without any is harder to believe. */
export function plainFor(units: readonly Unit[]): Plain {
  const lengths = units.flatMap(({ level, crowd }) =>
    isFiner(level, "episode") ? crowd!.count : [],
  );
  return (unknown) => nearest(unknown.range, lengths.includes(unknown) ? 1 : 0);
}
