/**
 * Randomized hill climbing with restarts, the last resort in the search for a witness. It finds
 * witnesses in which the steps of an episode, or the episodes of a group, have to differ. Each
 * trial redraws a few unknowns, and is kept if its margin is no worse.
 */

import { edge, contains, middle, nearest } from "../numbers/simplest.js";
import type { Budget } from "../solver/budget.js";
import { seededPicker } from "../solver/picker.js";
import type { Term } from "../terms/term.js";
import type { Assignment } from "./assignment.js";

export interface Trial {
  /** Positive if the finding shows. Otherwise, a higher margin is closer to showing it. */
  readonly margin: number;
  /** The unknowns that the trial read, which are the ones worth changing. */
  readonly unknowns: Iterable<Term>;
}

const MAX_TRIALS = 400;
/**
 * After this many trials the search restarts: from the next of `starts`, and then from random
 * values.
 */
const TRIALS_PER_RESTART = 50;
const SMALL_COUNTS = [0, 1, 2, 2, 3, 3, 4, 6, 12];

/**
 * Returns an assignment whose trial has a positive margin, if one is found. `counts` are the
 * unknowns that are sizes of collections, for which small values are drawn.
 */
export function localSearch(
  starts: readonly Assignment[],
  counts: ReadonlySet<Term>,
  attempt: (tried: Assignment) => Trial,
  budget: Budget,
): Assignment | undefined {
  const pick = seededPicker();
  // An unknown inside a collection gets up to three values, so that the elements differ.
  const draw = (unknown: Term): number[] => {
    const values = valuesFor(unknown, counts.has(unknown));
    return Array.from({ length: unknown.scope === 0 ? 1 : pick([1, 2, 2, 3]) }, () => pick(values));
  };

  const known = new Set<Term>();
  let [current, margin] = [starts[0]!, -Infinity];
  for (let trial = 0; trial < MAX_TRIALS && !budget.isSpent; trial++) {
    const round = Math.floor(trial / TRIALS_PER_RESTART);
    const isRestart = trial % TRIALS_PER_RESTART === 0;
    const tried = new Map(isRestart ? starts[round] : current);
    const redrawnAtRestart = round < starts.length ? [] : known;
    const changed = isRestart
      ? redrawnAtRestart
      : Array.from({ length: pick([1, 1, 2, 3]) }, () => pick([...known]));
    for (const unknown of changed) tried.set(unknown, draw(unknown));

    const result = attempt(tried);
    if (result.margin > 0) return tried;
    for (const unknown of result.unknowns) known.add(unknown);
    if (known.size === 0) return undefined;
    if (isRestart || result.margin >= margin) [current, margin] = [tried, result.margin];
  }
  return undefined;
}

/** The values to draw from. A value that is listed twice is twice as likely. */
function valuesFor({ range, whole }: Term, isCount: boolean): number[] {
  const [low, high] = [edge(range, "low"), edge(range, "high")];
  const values = isCount
    ? [...SMALL_COUNTS.map((count) => low + count), Math.min(high, 64)]
    : [
        low,
        low,
        high,
        high,
        nearest(range, 0),
        nearest(range, 1),
        middle(range),
        0.75 * low + 0.25 * high,
      ];
  return values
    .map((value) => (whole ? Math.round(value) : value))
    .filter((value) => contains(range, value));
}
