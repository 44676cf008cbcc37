/** Decides whether a condition can be true, by branch and bound over the real numbers. */

import { isPoint, only } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import { nearest } from "../numbers/simplest.js";
import type { Point, Term } from "../terms/term.js";
import { Algebra } from "./algebra.js";
import { Box } from "./box.js";
import type { Budget } from "./budget.js";
import { descend, distanceFrom, findRoot, Probe } from "./sample.js";
import { splitCases, splitNumbers } from "./split.js";

/** "never" is a proof. A point was only tried in doubles. */
export type Outcome = "never" | "open" | Point;

/** A search whose points are turned down this often is looking for the wrong thing. */
const MAX_REFUSALS = 8;

export function solve(
  claim: Term,
  budget: Budget,
  accepts: (point: Point, probe: Probe) => boolean = () => true,
): Outcome {
  if (claim.range.high.sign === 0) return "never";
  const whole = Box.where(claim, [], budget);
  if (!whole) return "never";
  const probe = new Probe(whole.circuit, budget);
  const queue = [{ box: whole, cuts: [] as Term[] }];
  let [isExhaustive, refusals] = [true, 0];

  for (const { box, cuts } of queue) {
    if (budget.isSpent || refusals >= MAX_REFUSALS) return "open";
    const live = box.liveTerms();
    // Most claims that are true are so at a corner, and that is cheaper to see than any algebra.
    const isFirst = box === whole;
    if (!isFirst && new Algebra(box, live, budget).refutes()) continue;
    const point = sample(box, live, probe, budget);
    if (point && accepts(point, probe)) return point;
    if (point) refusals++;
    if (isFirst && new Algebra(box, live, budget).refutes()) continue;

    const split = splitCases(box, live) ?? splitNumbers(box, live, cuts);
    isExhaustive &&= split !== undefined;
    for (const side of split?.sides ?? []) {
      const part = box.with([[split!.term, side]], budget);
      if (part) queue.push({ box: part, cuts: [...cuts, split!.term] });
    }
  }
  return isExhaustive ? "never" : "open";
}

function sample(box: Box, live: readonly Term[], probe: Probe, budget: Budget): Point | undefined {
  const { point, cost } = descend(box, probe, distanceFrom(box, live, probe), { enough: 0 });
  if (cost === 0) return point;
  const hasEquation = live.some((term) => term.op === "zero" && box.rangeOf(term).low.sign > 0);
  if (!hasEquation) return undefined;
  return dive(box, live, probe, budget) ?? findRoot(box, live, probe, point);
}

/** Fixes one unknown after another, so that an equation gets to determine the last. */
function dive(start: Box, live: readonly Term[], probe: Probe, budget: Budget): Point | undefined {
  let box: Box | undefined = start;
  for (const unknown of live.filter(({ op }) => op === "unknown")) {
    if (isPoint(box.rangeOf(unknown))) continue;
    box = box.with([[unknown, only(Rational.of(nearest(box.rangeOf(unknown), 0)))]], budget);
    if (!box) return undefined;
  }
  const { point, cost } = descend(box, probe, distanceFrom(box, live, probe), { enough: 0 });
  return cost === 0 ? point : undefined;
}
