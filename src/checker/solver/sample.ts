/** Looks for a good point in a box, in doubles. It proves nothing, so it can afford to be quick. */

import { isPoint } from "../numbers/range.js";
import { edge, holds, middle, nearest } from "../numbers/simplest.js";
import { OPERATIONS, truthOf, type Operation } from "../terms/operations.js";
import { isComparison, type Point, type Term } from "../terms/term.js";
import type { Box, Circuit } from "./box.js";
import type { Budget } from "./budget.js";
import { picker } from "./picker.js";

const SWEEPS = 2;
const SCATTERED = 256;
/** Shares of the way through a range. Signs tend to turn close to its ends. */
const SHARES = [0, 0.001, 0.01, 0.04, 0.1, 0.3, 0.7, 0.9, 0.99, 1];

/** The values of all terms of a circuit at one point, which can be moved. */
export class Probe {
  private readonly values: number[];
  private readonly steps: ((a: number, b: number, c: number) => number)[] = [];
  private readonly computed: number[] = [];

  constructor(
    private readonly circuit: Circuit,
    private readonly budget: Budget,
  ) {
    this.values = circuit.terms.map(({ range }) => range.low.value);
    circuit.terms.forEach(({ op, operands }, place) => {
      if (operands.length === 0) return;
      this.steps.push(OPERATIONS[op as Operation].apply);
      this.computed.push(place);
    });
  }

  set(unknown: Term, value: number): void {
    const place = this.circuit.places.get(unknown);
    if (place !== undefined) this.values[place] = value;
  }

  get(term: Term): number {
    return this.values[this.circuit.places.get(term)!]!;
  }

  evaluate(): this {
    const { values, steps, computed } = this;
    const { operands } = this.circuit;
    for (let step = 0; step < steps.length; step++) {
      const at = 3 * computed[step]!;
      const [a, b, c] = [operands[at]!, operands[at + 1]!, operands[at + 2]!];
      values[computed[step]!] = steps[step]!(values[a]!, values[b]!, values[c]!);
    }
    this.budget.spend(1 + (steps.length >> 4));
    return this;
  }

  get point(): Point {
    return new Map(this.circuit.unknowns.map((unknown) => [unknown, this.get(unknown)]));
  }
}

/** The values to try for an unknown: the plainest first, then the highest, a middling and the lowest. */
function candidatesFor(box: Box, unknown: Term): number[] {
  const range = box.rangeOf(unknown);
  if (isPoint(range)) return [range.low.value];
  const values = [nearest(range, 0), edge(range, "high"), middle(range), edge(range, "low")];
  return unknown.whole ? values.map(Math.floor).filter((value) => holds(range, value)) : values;
}

/** Moves one unknown at a time to lower the cost, from a few starts, until the cost is `enough`. */
export function descend(
  box: Box,
  probe: Probe,
  cost: () => number,
  { enough, start }: { enough: number; start?: Point },
): { point: Point; cost: number } {
  const { unknowns } = box.circuit;
  const candidates = unknowns.map((unknown) => candidatesFor(box, unknown));
  const measure = (): number => {
    probe.evaluate();
    const measured = cost();
    return Number.isNaN(measured) ? Infinity : measured;
  };
  let best: { point: Point; cost: number } | undefined;
  for (const rank of start ? [0] : [0, 1, 2]) {
    unknowns.forEach((unknown, at) => {
      probe.set(unknown, start?.get(unknown) ?? candidates[at]![rank] ?? candidates[at]![0]!);
    });
    let lowest = measure();
    for (let sweep = 0, moved = true; sweep < SWEEPS && moved; sweep++) {
      moved = false;
      unknowns.forEach((unknown, at) => {
        let kept = probe.get(unknown);
        for (const value of candidates[at]!) {
          if (value === kept || lowest <= enough) continue;
          probe.set(unknown, value);
          const tried = measure();
          if (tried < lowest) [lowest, kept, moved] = [tried, value, true];
        }
        probe.set(unknown, kept);
      });
    }
    if (!best || lowest < best.cost) best = { point: probe.point, cost: lowest };
    if (lowest <= enough) break;
  }
  return best!;
}

/** Tries points all over a box, for a claim that holds only away from its corners and its centre. */
export function scatter(box: Box, probe: Probe): Point | undefined {
  const { roots, unknowns } = box.circuit;
  const pick = picker();
  const candidates = unknowns.map((unknown) => {
    const range = box.rangeOf(unknown);
    const [low, high] = [edge(range, "low"), edge(range, "high")];
    const values = SHARES.map((share) => Math.min(low + share * (high - low), high));
    return unknown.whole ? values.map(Math.round) : values;
  });
  for (let tried = 0; tried < SCATTERED; tried++) {
    unknowns.forEach((unknown, at) => probe.set(unknown, pick(candidates[at]!)));
    if (probe.evaluate().get(roots[0]!) === 1) return probe.point;
  }
  return undefined;
}

/** How far a probe is from making the claim true: 0 where it does, and otherwise 1 or more. */
export function distanceFrom(box: Box, live: readonly Term[], probe: Probe): () => number {
  const [claim] = box.circuit.roots as [Term];
  const imposed = live.filter((term) => isComparison(term) && box.isImposed(term));
  const wanted = imposed.map((comparison) => Number(truthOf(box.rangeOf(comparison))));
  return () => {
    if (probe.get(claim) === 1) return 0;
    let distance = 1;
    imposed.forEach((comparison, at) => {
      if (probe.get(comparison) === wanted[at]) return;
      distance += 1 + Math.log1p(Math.abs(probe.get(comparison.operands[0]!)));
    });
    return distance;
  };
}

/** Where a comparison has to be exactly zero, looks along each unknown for a change of its sign. */
export function findRoot(
  box: Box,
  live: readonly Term[],
  probe: Probe,
  start: Point,
): Point | undefined {
  const [claim] = box.circuit.roots as [Term];
  const isEquation = (term: Term): boolean =>
    term.op === "zero" && box.isImposed(term) && truthOf(box.rangeOf(term)) === true;
  const compared = live.find(isEquation)?.operands[0];
  if (!compared) return undefined;

  for (const unknown of live.filter(({ op, whole }) => op === "unknown" && !whole)) {
    start.forEach((value, other) => probe.set(other, value));
    const signAt = (value: number): number => {
      probe.set(unknown, value);
      return Math.sign(probe.evaluate().get(compared));
    };
    let [low, high] = [edge(box.rangeOf(unknown), "low"), edge(box.rangeOf(unknown), "high")];
    const lowSign = signAt(low);
    if (lowSign * signAt(high) >= 0) continue;
    for (let halving = 0, sign = lowSign; halving < 60 && sign !== 0; halving++) {
      const centre = (low + high) / 2;
      sign = signAt(centre);
      [low, high] = sign === lowSign ? [centre, high] : [low, centre];
    }
    if (probe.get(claim) === 1) return probe.point;
  }
  return undefined;
}
