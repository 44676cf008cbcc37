/**
 * Shrinks a witness, as a property-based tester does: moves each unknown to its default, or else to
 * a smaller or rounder value, as long as the finding still shows.
 */

import { contains, roundest } from "../numbers/simplest.js";
import type { Term } from "../terms/term.js";
import type { Assignment, DefaultValues } from "./assignment.js";

const MAX_PASSES = 2;

/** `shows` tells whether an assignment still shows the finding. It must hold for `start`. */
export function shrink(
  start: Assignment,
  defaults: DefaultValues,
  shows: (tried: Assignment) => boolean,
): Assignment {
  let best = start;
  const accept = (unknown: Term, values: readonly number[]): boolean => {
    if (!values.every((value) => contains(unknown.range, value))) return false;
    const tried = new Map(best).set(unknown, values);
    if (!shows(tried)) return false;
    best = tried;
    return true;
  };

  const simplify = (unknown: Term, index: number): void => {
    const [value, target] = [best.get(unknown)![index]!, defaults(unknown)];
    const tries = (other: number): boolean =>
      accept(unknown, best.get(unknown)!.with(index, other));
    if (value === target || tries(target)) return;
    if (unknown.whole || Math.abs(value) > 10) return bisect(value, target, tries);
    if (Math.abs(value) === 1 || tries(Math.sign(value))) return;
    for (let digits = 1; digits <= 4 && Number(value.toPrecision(digits)) !== value; digits++) {
      if (tries(Number(value.toPrecision(digits)))) return;
    }
  };

  for (let pass = 0, before; pass < MAX_PASSES && best !== before; pass++) {
    before = best;
    for (const [unknown, values] of before) {
      if (values.length > 1) values.some((value) => accept(unknown, [value]));
      best.get(unknown)!.forEach((_, index) => simplify(unknown, index));
    }
  }
  return best;
}

/**
 * Bisects over the integers from a value that works towards one that fails, preferring round ones.
 * `tries` keeps each value that works.
 */
function bisect(works: number, fails: number, tries: (value: number) => boolean): void {
  for (
    let halving = 0;
    halving < 40 && Math.abs(works - fails) > Math.max(1, Math.abs(works) / 500);
    halving++
  ) {
    const [low, high] = [Math.min(works, fails), Math.max(works, fails)];
    const isFar = low >= 0 && high > 16 * (low + 1);
    const centre = isFar ? Math.sqrt(high) * Math.sqrt(low + 1) : (low + high) / 2;
    const margin = Math.min(high - low, Math.abs(centre)) / 8;
    const value = Math.round(roundest(centre - margin, centre + margin));
    if (value <= low || value >= high) return;
    if (tries(value)) works = value;
    else fails = value;
  }
}
