/** Decides whether a condition can be true, by branch and bound over the real numbers. */

import { isPoint, only } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import { nearest } from "../numbers/simplest.js";
import type { Point, Term } from "../terms/term.js";
import { Algebra } from "./algebra.js";
import { Box } from "./box.js";
import type { Budget } from "./budget.js";
import { descend, distanceFrom, findRoot, Probe, scatter } from "./sample.js";
import { splitCases, splitNumbers } from "./split.js";

/** "never" is a proof. A point was only tried in doubles. More effort may settle what is "open". */
export type Outcome = "never" | "open" | "refused" | Point;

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
  let [isExhaustive, hasScattered, refusals] = [true, false, 0];
  const settles = (point: Point | undefined): point is Point => {
    if (point && accepts(point, probe)) return true;
    if (point) refusals++;
    return false;
  };

  for (const { box, cuts } of queue) {
    if (refusals >= MAX_REFUSALS) return "refused";
    if (budget.isSpent) return "open";
    const live = box.liveTerms();
    // Most claims that are true are so at a corner, and that is cheaper to see than any algebra.
    const isFirst = box === whole;
    if (!isFirst && new Algebra(box, live, budget).refutes()) continue;
    const point = sample(box, live, probe, budget);
    if (settles(point)) return point;
    if (isFirst && new Algebra(box, live, budget).refutes()) continue;

    const cases = splitCases(box, live);
    if (!cases && !hasScattered) {
      hasScattered = true;
      const stray = scatter(whole, probe);
      if (settles(stray)) return stray;
    }
    const split = cases ?? splitNumbers(box, live, cuts);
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
