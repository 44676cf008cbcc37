/**
 * Reasoning that ranges alone cannot do, because they forget that two terms share an unknown.
 *
 * Each comparison that a box imposes says that a polynomial is positive, or is not negative. It is
 * bounded as it is, then without its denominators, then rewritten with the help of the others.
 */

import {
  intersect,
  isNegative,
  isPositive,
  negate,
  NOT_NEGATIVE,
  POSITIVE,
  type Range,
} from "../numbers/range.js";
import { truthOf } from "../terms/operations.js";
import {
  collect,
  compareAtoms,
  expander,
  opposite,
  plus,
  productOf,
  scale,
  times,
  type Monomial,
  type Polynomial,
} from "../terms/polynomial.js";
import { isComparison, type Term } from "../terms/term.js";
import { boundAbove } from "./bernstein.js";
import type { Box } from "./box.js";
import type { Budget } from "./budget.js";

/** The most polynomials that are tried for one comparison. */
const MAX_REWRITINGS = 12;

export class Algebra {
  private readonly expand: (term: Term) => Polynomial;
  private readonly rangeOf = (term: Term): Range => this.box.rangeOf(term);
  private readonly comparisons: readonly Term[];

  constructor(
    private readonly box: Box,
    live: readonly Term[],
    private readonly budget: Budget,
  ) {
    const spend = (operations: number): void => budget.spend(operations);
    this.expand = expander({ rangeOf: this.rangeOf, opensSelects: false, spend });
    this.comparisons = live.filter((term) => isComparison(term) && box.isImposed(term));
  }

  /** Whether the box is empty, because one of its comparisons cannot hold. */
  refutes(): boolean {
    return this.comparisons.some((comparison) => {
      const [compared] = comparison.operands as [Term];
      if (compared.op === "unknown") return false;
      const polynomial = this.expand(compared);
      const holds = truthOf(this.rangeOf(comparison));
      const misses = (side: Polynomial, wanted: Range): boolean =>
        this.misses(side, wanted, comparison);
      if (comparison.op === "positive") {
        return holds ? misses(polynomial, POSITIVE) : misses(opposite(polynomial), NOT_NEGATIVE);
      }
      const sides = [polynomial, opposite(polynomial)];
      if (holds) return sides.some((side) => misses(side, NOT_NEGATIVE));
      return sides.every((side) => misses(side, POSITIVE));
    });
  }

  /** What the term can be in the box. Nothing where that shows the box to be empty. */
  enclose(term: Term): Range | undefined {
    let range: Range | undefined = this.rangeOf(term);
    for (const polynomial of this.rewritings(this.expand(term), undefined)) {
      range &&= intersect(range, this.bound(polynomial));
      range &&= intersect(range, negate(this.bound(opposite(polynomial))));
    }
    return range;
  }

  private bound(polynomial: Polynomial): Range {
    return boundAbove(polynomial, this.rangeOf, this.budget);
  }

  private misses(polynomial: Polynomial, wanted: Range, own: Term): boolean {
    const isOutside = (tried: Polynomial): boolean => !intersect(this.bound(tried), wanted);
    for (const rewritten of this.rewritings(polynomial, own)) {
      if (isOutside(rewritten)) return true;
    }
    const cleared = this.withoutDenominators(polynomial);
    if (cleared === polynomial) return false;
    for (const rewritten of this.rewritings(cleared, own)) if (isOutside(rewritten)) return true;
    return false;
  }

  /** A polynomial of the same sign, multiplied by those denominators whose own sign is known. */
  private withoutDenominators(polynomial: Polynomial): Polynomial {
    const isClearable = ({ op, operands: [below] }: Term): boolean =>
      op === "reciprocal" && (isPositive(this.rangeOf(below!)) || isNegative(this.rangeOf(below!)));
    for (;;) {
      const reciprocals = polynomial.flatMap(({ atoms }) => atoms.filter(isClearable));
      if (reciprocals.length === 0 || this.budget.isSpent) return polynomial;
      const outermost = reciprocals.reduce((a, b) => (a.id > b.id ? a : b));
      const [below] = outermost.operands as [Term];
      const [quotient, remainder] = divide(polynomial, [outermost]);
      const product = times(remainder, this.expand(below));
      if (!product) return polynomial;
      this.budget.spend(product.length);
      polynomial = plus(quotient, product);
      if (isNegative(this.rangeOf(below))) polynomial = opposite(polynomial);
    }
  }

  /**
   * The polynomial, and others that equal it. Where a comparison says that `y - x` is positive, it
   * can stand as an atom with that range, and `y` is that atom plus `x`.
   */
  private *rewritings(polynomial: Polynomial, own: Term | undefined): Generator<Polynomial> {
    const compared = this.comparisons.flatMap((other) => (other === own ? [] : other.operands));
    const queue = [{ polynomial, unused: compared.filter(({ op }) => op !== "unknown") }];
    for (const { polynomial: current, unused } of queue) {
      if (this.budget.isSpent) return;
      yield current;
      for (const [index, atom] of unused.entries()) {
        const definition = this.expand(atom);
        for (const pivot of definition.length > 1 ? definition : []) {
          const rewritten =
            queue.length < MAX_REWRITINGS && eliminate(current, pivot, definition, atom);
          if (rewritten) queue.push({ polynomial: rewritten, unused: unused.slice(index + 1) });
        }
      }
    }
  }
}

/** `polynomial` as the product of `atoms` times a quotient, plus a remainder. */
function divide(polynomial: Polynomial, atoms: readonly Term[]): [Polynomial, Polynomial] {
  const [quotient, remainder]: [Monomial[], Monomial[]] = [[], []];
  for (const monomial of polynomial) {
    let matched = 0;
    const rest = monomial.atoms.filter((atom) => atom !== atoms[matched] || !++matched);
    if (matched === atoms.length) quotient.push({ ...monomial, atoms: rest });
    else remainder.push(monomial);
  }
  return [collect(quotient), remainder];
}

/** Solves `atom = definition` for one of its monomials, and puts that into the polynomial. */
function eliminate(
  polynomial: Polynomial,
  pivot: Monomial,
  definition: Polynomial,
  atom: Term,
): Polynomial | undefined {
  if (pivot.atoms.length === 0) return undefined;
  const [quotient, remainder] = divide(polynomial, pivot.atoms);
  if (quotient.length === 0) return undefined;
  const others = definition.filter(({ atoms }) => compareAtoms(atoms, pivot.atoms) !== 0);
  const solved = scale(plus(productOf([atom]), opposite(others)), pivot.coefficient.inverse());
  const product = times(quotient, solved);
  return product && plus(product, remainder);
}
