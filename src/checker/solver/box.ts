/**
 * Interval constraint propagation. A box gives a range to every term of a formula, and is the
 * region that one node of branch and bound covers.
 *
 * When one range narrows, the change propagates forwards through each operation and backwards
 * through its inverse, as in the HC4 algorithm. An empty range proves that the box has no solution.
 */

import { reachable } from "../../compiler/dag.js";
import { intersect, isPoint, TRUE, integerHull, type Range } from "../numbers/range.js";
import { OPERATIONS, truthOf, type Operation } from "../terms/operations.js";
import { isChoice, type Term } from "../terms/term.js";
import type { Budget } from "./budget.js";

/** Propagation can converge very slowly, so it stops early and leaves the rest to splitting. */
const MAX_ROUNDS = 4;

/** The terms that some roots depend on, in topological order. A term's position is its slot. */
export class TermGraph {
  readonly terms: readonly Term[];
  readonly unknowns: readonly Term[];
  readonly slots = new Map<Term, number>();
  /**
   * The slots of each term's operands, always three for each term. A term with fewer operands
   * repeats its last one, and a leaf lists its own slot.
   */
  readonly operands: number[] = [];

  constructor(readonly roots: readonly Term[]) {
    this.terms = reachable(roots);
    this.unknowns = this.terms.filter(({ op }) => op === "unknown");
    for (const term of this.terms) {
      this.slots.set(term, this.slots.size);
      const [a = term, b = a, c = a] = term.operands;
      this.operands.push(this.slots.get(a)!, this.slots.get(b)!, this.slots.get(c)!);
    }
  }
}

export class Box {
  private constructor(
    readonly graph: TermGraph,
    private readonly ranges: Range[],
    /** For each slot, whether a constraint narrowed its range, beyond what its operands imply. */
    private readonly imposed: boolean[],
  ) {}

  /**
   * Returns a box that contains every point at which `formula` holds. The box also has ranges for
   * the terms in `others`. Returns undefined if propagation alone refutes the formula.
   */
  static where(formula: Term, others: readonly Term[], budget: Budget): Box | undefined {
    const graph = new TermGraph([formula, ...others]);
    const ranges = graph.terms.map((term) => term.range);
    return new Box(
      graph,
      ranges,
      ranges.map(() => false),
    ).with([[formula, TRUE]], budget);
  }

  rangeOf(term: Term): Range {
    return this.ranges[this.graph.slots.get(term)!]!;
  }

  isImposed(term: Term): boolean {
    return this.imposed[this.graph.slots.get(term)!]!;
  }

  /**
   * The sub-box in which each term lies in the given range. Undefined if propagation shows it
   * empty.
   */
  with(limits: readonly (readonly [Term, Range])[], budget: Budget): Box | undefined {
    const box = new Box(this.graph, this.ranges.slice(), this.imposed.slice());
    const changed = this.ranges.map(() => false);
    for (const [term, range] of limits) {
      if (!box.narrow(this.graph.slots.get(term)!, range, changed, true)) return undefined;
    }
    return box.propagate(changed, budget) ? box : undefined;
  }

  /** The terms that can still affect the roots in this box, outermost first. */
  liveTerms(): Term[] {
    const { terms, roots } = this.graph;
    const live = new Set(roots);
    for (const term of terms.toReversed()) {
      if (live.has(term)) for (const operand of this.liveOperandsOf(term)) live.add(operand);
    }
    return [...live].sort((a, b) => b.id - a.id);
  }

  /**
   * The operands that can still affect `term`. For example, the branch that a decided `if` does not
   * take is left out.
   */
  private liveOperandsOf(term: Term): readonly Term[] {
    const { op, operands } = term;
    const zero = op === "multiply" && operands.find((factor) => this.isZero(factor));
    if (zero) return [zero];
    const truth = isChoice(term) ? truthOf(this.rangeOf(operands[0]!)) : undefined;
    if (truth !== undefined) return [operands[0]!, operands[truth ? 1 : 2]!];
    const isSettled = isPoint(this.rangeOf(term)) && !this.isImposed(term);
    return isSettled ? operands.filter((operand) => this.isImposed(operand)) : operands;
  }

  private isZero(term: Term): boolean {
    const { low, high } = this.rangeOf(term);
    return low.sign === 0 && high.sign === 0;
  }

  /** Intersects one slot's range with `limit`. Returns false if the range becomes empty. */
  private narrow(slot: number, limit: Range, changed: boolean[], imposes: boolean): boolean {
    const before = this.ranges[slot]!;
    let after = intersect(before, limit);
    if (after === before) return true;
    if (after && this.graph.terms[slot]!.whole) after = integerHull(after);
    if (!after) return false;
    this.ranges[slot] = after;
    this.imposed[slot] ||= imposes;
    changed[slot] = true;
    return true;
  }

  /** Alternates forward and backward passes. Returns false if some range becomes empty. */
  private propagate(changed: boolean[], budget: Budget): boolean {
    const { terms, operands } = this.graph;
    const { ranges, imposed } = this;
    budget.spend(terms.length >> 2);
    for (let round = 0; round < MAX_ROUNDS && changed.includes(true); round++) {
      const revisited = terms.map(() => false);
      for (let slot = 0; slot < terms.length; slot++) {
        const [a, b, c] = [operands[3 * slot]!, operands[3 * slot + 1]!, operands[3 * slot + 2]!];
        if (a === slot) continue;
        if (changed[a] || changed[b] || changed[c]) {
          budget.spend(1);
          const { forward } = OPERATIONS[terms[slot]!.op as Operation];
          if (!this.narrow(slot, forward(ranges[a]!, ranges[b]!, ranges[c]!), changed, false)) {
            return false;
          }
          revisited[slot] = true;
        }
        revisited[slot] ||= changed[slot]!;
      }

      changed = terms.map(() => false);
      for (let slot = terms.length - 1; slot >= 0; slot--) {
        const [a, b, c] = [operands[3 * slot]!, operands[3 * slot + 1]!, operands[3 * slot + 2]!];
        if (a === slot || !imposed[slot] || !(revisited[slot] || changed[slot])) continue;
        budget.spend(2);
        const { backward } = OPERATIONS[terms[slot]!.op as Operation];
        const limits = backward?.(ranges[slot]!, ranges[a]!, ranges[b]!, ranges[c]!) ?? [];
        for (const [index, limit] of limits.entries()) {
          if (limit && !this.narrow(operands[3 * slot + index]!, limit, changed, true)) {
            return false;
          }
        }
      }
    }
    return true;
  }
}
