/**
 * A part of the space in which a claim may hold: a range for every term of the claim. Narrowing one
 * narrows the others, upwards through each operation and downwards through its inverse.
 */

import { reachable } from "../../compiler/dag.js";
import { intersect, isPoint, TRUE, wholePart, type Range } from "../numbers/range.js";
import { OPERATIONS, truthOf, type Operation } from "../terms/operations.js";
import { isChoice, type Term } from "../terms/term.js";
import type { Budget } from "./budget.js";

/** Ranges can creep towards each other for ever, and a split does better than that. */
const ROUNDS = 4;

/** The terms of a claim, operands first. */
export class Circuit {
  readonly terms: readonly Term[];
  readonly unknowns: readonly Term[];
  readonly places = new Map<Term, number>();
  /** Three for each term. The first stands in for those that it lacks. */
  readonly operands: number[] = [];

  constructor(readonly roots: readonly Term[]) {
    this.terms = reachable(roots);
    this.unknowns = this.terms.filter(({ op }) => op === "unknown");
    for (const term of this.terms) {
      this.places.set(term, this.places.size);
      const [a = term, b = a, c = a] = term.operands;
      this.operands.push(this.places.get(a)!, this.places.get(b)!, this.places.get(c)!);
    }
  }
}

export class Box {
  private constructor(
    readonly circuit: Circuit,
    private readonly ranges: Range[],
    /** Whether a term's range was imposed on it, and does not just follow from its operands. */
    private readonly imposed: boolean[],
  ) {}

  /** Where `claim` is true, with ranges for the `others` too. Nothing where it plainly never is. */
  static where(claim: Term, others: readonly Term[], budget: Budget): Box | undefined {
    const circuit = new Circuit([claim, ...others]);
    const ranges = circuit.terms.map((term) => term.range);
    return new Box(
      circuit,
      ranges,
      ranges.map(() => false),
    ).with([[claim, TRUE]], budget);
  }

  rangeOf(term: Term): Range {
    return this.ranges[this.circuit.places.get(term)!]!;
  }

  isImposed(term: Term): boolean {
    return this.imposed[this.circuit.places.get(term)!]!;
  }

  /** The part in which these terms lie in these ranges, unless it is found to be empty. */
  with(limits: readonly (readonly [Term, Range])[], budget: Budget): Box | undefined {
    const box = new Box(this.circuit, this.ranges.slice(), this.imposed.slice());
    const changed = this.ranges.map(() => false);
    for (const [term, range] of limits) {
      if (!box.narrow(this.circuit.places.get(term)!, range, changed, true)) return undefined;
    }
    return box.propagate(changed, budget) ? box : undefined;
  }

  /** The terms on which it still depends whether the roots are what they should be, the last first. */
  liveTerms(): Term[] {
    const { terms, roots } = this.circuit;
    const live = new Set(roots);
    for (const term of terms.toReversed()) {
      if (live.has(term)) for (const operand of this.reasonsOf(term)) live.add(operand);
    }
    return [...live].sort((a, b) => b.id - a.id);
  }

  private reasonsOf(term: Term): readonly Term[] {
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

  private narrow(place: number, limit: Range, changed: boolean[], imposes: boolean): boolean {
    const before = this.ranges[place]!;
    let after = intersect(before, limit);
    if (after === before) return true;
    if (after && this.circuit.terms[place]!.whole) after = wholePart(after);
    if (!after) return false;
    this.ranges[place] = after;
    this.imposed[place] ||= imposes;
    changed[place] = true;
    return true;
  }

  private propagate(changed: boolean[], budget: Budget): boolean {
    const { terms, operands } = this.circuit;
    const { ranges, imposed } = this;
    budget.spend(terms.length >> 2);
    for (let round = 0; round < ROUNDS && changed.includes(true); round++) {
      const stirred = terms.map(() => false);
      for (let place = 0; place < terms.length; place++) {
        const [a, b, c] = [
          operands[3 * place]!,
          operands[3 * place + 1]!,
          operands[3 * place + 2]!,
        ];
        if (a === place) continue;
        if (changed[a] || changed[b] || changed[c]) {
          budget.spend(1);
          const { forward } = OPERATIONS[terms[place]!.op as Operation];
          if (!this.narrow(place, forward(ranges[a]!, ranges[b]!, ranges[c]!), changed, false)) {
            return false;
          }
          stirred[place] = true;
        }
        stirred[place] ||= changed[place]!;
      }

      changed = terms.map(() => false);
      for (let place = terms.length - 1; place >= 0; place--) {
        const [a, b, c] = [
          operands[3 * place]!,
          operands[3 * place + 1]!,
          operands[3 * place + 2]!,
        ];
        if (a === place || !imposed[place] || !(stirred[place] || changed[place])) continue;
        budget.spend(2);
        const { backward } = OPERATIONS[terms[place]!.op as Operation];
        const limits = backward?.(ranges[place]!, ranges[a]!, ranges[b]!, ranges[c]!) ?? [];
        for (const [index, limit] of limits.entries()) {
          if (limit && !this.narrow(operands[3 * place + index]!, limit, changed, true)) {
            return false;
          }
        }
      }
    }
    return true;
  }
}
