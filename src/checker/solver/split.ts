/**
 * The branching rules of branch and bound. Conditions are split before numbers, because each case
 * of a condition is a simpler problem.
 */

import {
  FALSE,
  containsZero,
  isPoint,
  NEGATIVE,
  POSITIVE,
  range,
  TRUE,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import { middle } from "../numbers/simplest.js";
import { truthOf } from "../terms/operations.js";
import { isCondition, type Term } from "../terms/term.js";
import type { Box } from "./box.js";

export interface Split {
  readonly term: Term;
  readonly sides: readonly [Range, Range];
}

/**
 * Splits the outermost undecided condition into true and false. If there is none, it splits a term
 * that is known to be nonzero into positive and negative.
 */
export function splitCases(box: Box, live: readonly Term[]): Split | undefined {
  const open = live.find((term) => isCondition(term) && !isPoint(box.rangeOf(term)));
  if (open) return { term: open, sides: [TRUE, FALSE] };
  const hasUndecidedSign = (term: Term): boolean =>
    term.op === "zero" &&
    !truthOf(box.rangeOf(term)) &&
    containsZero(box.rangeOf(term.operands[0]!));
  const term = live.find(hasUndecidedSign)?.operands[0];
  return term && { term, sides: [POSITIVE, NEGATIVE] };
}

/**
 * Bisects the unknown that has been split least often. `cuts` lists the earlier splits of this box.
 */
export function splitNumbers(
  box: Box,
  live: readonly Term[],
  cuts: readonly Term[],
): Split | undefined {
  const timesCut = (unknown: Term): number => cuts.filter((cut) => cut === unknown).length;
  const open = live.filter((term) => term.op === "unknown" && !isPoint(box.rangeOf(term)));
  for (const term of open.sort((a, b) => timesCut(a) - timesCut(b))) {
    const { low, high } = box.rangeOf(term);
    const centre = middle(box.rangeOf(term));
    if (!(centre > low.value && centre < high.value)) continue;
    const cut = Rational.of(centre);
    return { term, sides: [range(low, cut), range(cut, high, term.whole)] };
  }
  return undefined;
}
