/** How high and how low a term can be, where a condition holds. */

import { reachable } from "../../compiler/dag.js";
import { hull, intersect, isBounded, only, range, type Range } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import { roundest } from "../numbers/simplest.js";
import { isChoice, type Point, type Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";
import { Algebra } from "./algebra.js";
import { Box } from "./box.js";
import type { Budget } from "./budget.js";
import { descend, Probe } from "./sample.js";
import { solve } from "./solve.js";
import { splitCases } from "./split.js";

const MAX_CASES = 24;
const CLIMBS = 3;
/** Where the highest value cannot be proved to be a bound, these shares more are tried in turn. */
const SLACKS = [1e-2, 1e-1, 1, 1e2, 1e6];
const EFFORT = 1_500;
/** Where ranges give no bound, and not even this one can be proved, no other is tried. */
const FAR = Rational.of(1e15);

/** A range from one bound for each of a few cases. Nothing where the condition never holds. */
export function enclose(term: Term, given: Term, budget: Budget): Range | undefined {
  const whole = Box.where(given, [term], budget);
  const queue = whole ? [whole] : [];
  let result: Range | undefined;
  for (const box of queue) {
    const live = box.liveTerms();
    const split = queue.length < MAX_CASES && !budget.isSpent && splitCases(box, live);
    if (split) {
      queue.push(...split.sides.flatMap((side) => box.with([[split.term, side]], budget) ?? []));
      continue;
    }
    const algebra = new Algebra(box, live, budget);
    const part = algebra.refutes() ? undefined : algebra.enclose(term);
    if (part) result = result ? hull(result, part) : part;
  }
  return result;
}

export interface Peak {
  /** Proved. */
  readonly bound: Rational;
  /** The best point that was seen, and the term's value there. */
  readonly best: { readonly point: Point; readonly value: Rational } | undefined;
}

/** Finds high values, and tries to prove that there is none higher. `limit` is known to hold. */
export function highest(
  terms: Terms,
  term: Term,
  given: Term,
  limit: Rational,
  budget: Budget,
): Peak {
  const box = Box.where(given, [term], budget);
  if (!box) return { bound: limit, best: undefined };
  const exceeds = (value: Rational): ReturnType<typeof solve> =>
    solve(terms.and(given, terms.less(terms.constant(value), term)), shareFor(term, budget));

  let best = climb(box, limit, undefined, budget);
  if (!best) {
    const start = solve(given, budget.share(EFFORT));
    if (typeof start !== "string") best = climb(box, limit, start, budget);
  }
  for (let round = 0; best && round < CLIMBS; round++) {
    if (best.value.compare(limit) >= 0) return { bound: limit, best };
    const outcome = exceeds(best.value);
    if (outcome === "never") return { bound: best.value, best };
    if (typeof outcome === "string") break;
    best = climb(box, limit, outcome, budget) ?? best;
  }

  for (const slack of SLACKS) {
    const from = best?.value.value ?? 0;
    const bound = Rational.of(
      roundest(
        from + (slack < 0.1 ? 1e-9 : slack / 10) * (Math.abs(from) || 1),
        from + slack * (Math.abs(from) || 1),
      ),
    );
    if (bound.compare(limit) >= 0) break;
    if (exceeds(bound) === "never") return { bound, best };
  }
  return { bound: limit, best };
}

/** Cases come to an end and cutting numbers may not, so a term with more cases gets more work. */
function shareFor(term: Term, budget: Budget): Budget {
  return budget.share(EFFORT * (1 + reachable([term]).filter(isChoice).length));
}

function climb(box: Box, limit: Rational, start: Point | undefined, budget: Budget): Peak["best"] {
  const [given, term] = box.circuit.roots as [Term, Term];
  const probe = new Probe(box.circuit, budget);
  const cost = (): number => (probe.get(given) === 1 ? -probe.get(term) : Infinity);
  const { point, cost: lowest } = descend(box, probe, cost, { enough: -limit.value, start });
  if (!Number.isFinite(lowest)) return undefined;
  const fixed = [...point].map(([unknown, value]) => [unknown, only(Rational.of(value))] as const);
  const exact = box.with(fixed, budget)?.rangeOf(term).high;
  return { point, value: exact?.isFinite ? exact : Rational.of(-lowest) };
}

/** As tight a range as the budget allows. With `onlyIfUnbounded`, any finite one is good enough. */
export function extent(
  terms: Terms,
  term: Term,
  given: Term,
  budget: Budget,
  { onlyIfUnbounded = false } = {},
): Range | undefined {
  const outer = enclose(term, given, budget);
  if (!outer || (onlyIfUnbounded && isBounded(outer))) return outer;
  const tighten = (side: Term, limit: Rational): Rational => {
    if (limit.isFinite) return highest(terms, side, given, limit, budget).bound;
    const isFar = terms.and(given, terms.less(terms.constant(FAR), side));
    const hasBound = solve(isFar, shareFor(side, budget)) === "never";
    return hasBound ? tighten(side, FAR) : limit;
  };
  const high = tighten(term, outer.high);
  const low = tighten(terms.negate(term), outer.low.negated()).negated();
  return low.compare(high) <= 0 ? intersect(outer, range(low, high)) : undefined;
}
