/**
 * The last resort in the search for a witness, for findings that need the steps of an episode or
 * the episodes of a group to differ. It changes a few values at a time, and keeps what is no worse.
 */

import { edge, holds, middle, nearest } from "../numbers/simplest.js";
import type { Budget } from "../solver/budget.js";
import { picker } from "../solver/picker.js";
import type { Term } from "../terms/term.js";
import type { Assignment } from "./assignment.js";

export interface Trial {
  /** Positive where the finding shows, and higher the nearer it is to that. */
  readonly margin: number;
  readonly unknowns: Iterable<Term>;
}

const TRIALS = 400;
/** After so many trials it starts afresh from the next of its starts. */
const PATIENCE = 50;
const SMALL_COUNTS = [0, 1, 2, 2, 3, 3, 4, 6, 12];

export function wander(
  starts: readonly Assignment[],
  counts: ReadonlySet<Term>,
  attempt: (tried: Assignment) => Trial,
  budget: Budget,
): Assignment | undefined {
  const pick = picker();
  const draw = (unknown: Term): number[] => {
    const values = valuesFor(unknown, counts.has(unknown));
    return Array.from({ length: unknown.scope === 0 ? 1 : pick([1, 2, 2, 3]) }, () => pick(values));
  };

  const known = new Set<Term>();
  let [current, margin] = [starts[0]!, -Infinity];
  for (let trial = 0; trial < TRIALS && !budget.isSpent; trial++) {
    const [round, isFresh] = [Math.floor(trial / PATIENCE), trial % PATIENCE === 0];
    const tried = new Map(isFresh ? starts[round] : current);
    const changed = isFresh
      ? round < starts.length
        ? []
        : known
      : Array.from({ length: pick([1, 1, 2, 3]) }, () => pick([...known]));
    for (const unknown of changed) tried.set(unknown, draw(unknown));

    const result = attempt(tried);
    if (result.margin > 0) return tried;
    for (const unknown of result.unknowns) known.add(unknown);
    if (known.size === 0) return undefined;
    if (isFresh || result.margin >= margin) [current, margin] = [tried, result.margin];
  }
  return undefined;
}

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
    .filter((value) => holds(range, value));
}
