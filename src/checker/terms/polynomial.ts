/**
 * Terms multiplied out, so that what cancels is gone. Whatever is no sum or product stays whole, as
 * an atom.
 */

import { reachable } from "../../compiler/dag.js";
import { isPoint, type Range } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import { truthOf, wholeExponent } from "./operations.js";
import { isChoice, isCondition, type Term } from "./term.js";
import type { Terms } from "./terms.js";

export interface Monomial {
  readonly coefficient: Rational;
  /** By id, each as often as it is a factor. */
  readonly atoms: readonly Term[];
}

/** In the order of `compareAtoms`, with no two alike and none that is zero. */
export type Polynomial = readonly Monomial[];

/** A product with more monomials, or with more atoms in one, is not multiplied out. */
const MAX_MONOMIALS = 300;
const MAX_DEGREE = 32;

const MINUS_ONE = Rational.ONE.negated();

export function constantOf(coefficient: Rational): Polynomial {
  return coefficient.sign === 0 ? [] : [{ coefficient, atoms: [] }];
}

export function productOf(atoms: readonly Term[]): Polynomial {
  return [{ coefficient: Rational.ONE, atoms }];
}

export function compareAtoms(a: readonly Term[], b: readonly Term[]): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return a[at]!.id - b[at]!.id;
  return 0;
}

/** The sum of monomials that come in any order. */
export function collect(monomials: Monomial[]): Polynomial {
  const merged: Monomial[] = [];
  for (const next of monomials.sort((a, b) => compareAtoms(a.atoms, b.atoms))) {
    const last = merged.at(-1);
    if (!last || compareAtoms(last.atoms, next.atoms) !== 0) {
      merged.push(next);
      continue;
    }
    merged.pop();
    const coefficient = last.coefficient.plus(next.coefficient).reduced();
    if (coefficient.sign !== 0) merged.push({ coefficient, atoms: next.atoms });
  }
  return merged;
}

export function plus(a: Polynomial, b: Polynomial): Polynomial {
  return collect([...a, ...b]);
}

/** The factor must not be zero. */
export function scale(a: Polynomial, factor: Rational): Polynomial {
  return a.map(({ coefficient, atoms }) => ({ coefficient: coefficient.times(factor), atoms }));
}

export function opposite(a: Polynomial): Polynomial {
  return scale(a, MINUS_ONE);
}

/** A condition times itself is itself. */
function mergeAtoms(a: readonly Term[], b: readonly Term[]): readonly Term[] {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const merged: Term[] = [];
  for (let left = 0, right = 0; left < a.length || right < b.length;) {
    const takesLeft = right === b.length || (left < a.length && a[left]!.id <= b[right]!.id);
    const atom = takesLeft ? a[left++]! : b[right++]!;
    if (atom !== merged.at(-1) || !isCondition(atom)) merged.push(atom);
  }
  return merged;
}

/** Nothing where the product would be too large. */
export function times(a: Polynomial | undefined, b: Polynomial): Polynomial | undefined {
  const degree = (a?.at(-1)?.atoms.length ?? 0) + (b.at(-1)?.atoms.length ?? 0);
  if (!a || a.length * b.length > MAX_MONOMIALS || degree > MAX_DEGREE) return undefined;
  const products: Monomial[] = [];
  for (const left of a) {
    for (const right of b) {
      const coefficient = left.coefficient.times(right.coefficient).reduced();
      if (coefficient.isUnwieldy) return undefined;
      products.push({ coefficient, atoms: mergeAtoms(left.atoms, right.atoms) });
    }
  }
  return collect(products);
}

export function toTerm(polynomial: Polynomial, terms: Terms): Term {
  const summands = polynomial.map(({ coefficient, atoms }) =>
    atoms.reduce((product, atom) => terms.multiply(product, atom), terms.constant(coefficient)),
  );
  return terms.sum(summands);
}

/** Splits a polynomial into summands of which no two have a key in common. */
export function independentParts(
  polynomial: Polynomial,
  keysOf: (monomial: Monomial) => readonly unknown[],
): Polynomial[] {
  let parts: { keys: Set<unknown>; monomials: Monomial[] }[] = [];
  for (const monomial of polynomial) {
    const own = keysOf(monomial);
    const joined = { keys: new Set(own), monomials: [monomial] };
    parts = parts.filter(({ keys, monomials }) => {
      if (!own.some((key) => keys.has(key))) return true;
      keys.forEach((key) => joined.keys.add(key));
      joined.monomials.push(...monomials);
      return false;
    });
    parts.push(joined);
  }
  return parts.map(({ monomials }) => collect(monomials));
}

export interface Expansion {
  /** A term that is a point there is a constant, and a choice that is made there is its branch. */
  readonly rangeOf: (term: Term) => Range;
  /** Whether a `select` that is still open is `c * a + (1 - c) * b`, and not an atom. */
  readonly opensSelects: boolean;
  /** Picks further terms to be left whole. */
  readonly isAtom?: (term: Term) => boolean;
  readonly spend: (operations: number) => void;
}

/** Gives a function that multiplies terms out, and remembers its results. */
export function expander(expansion: Expansion): (term: Term) => Polynomial {
  const { rangeOf, opensSelects, isAtom, spend } = expansion;
  const results = new Map<Term, Polynomial>();

  const partsOf = (term: Term): readonly Term[] => {
    const { op, operands } = term;
    if (results.has(term) || isFixed(term) || isAtom?.(term)) return [];
    if (op === "add" || op === "subtract" || op === "multiply" || op === "power") return operands;
    if (!isChoice(term)) return [];
    const truth = truthOf(rangeOf(operands[0]!));
    if (truth !== undefined) return [operands[truth ? 1 : 2]!];
    return op === "select" && opensSelects ? operands : [];
  };

  /** A sum that a constraint pins down still has to say what it is a sum of. */
  const isFixed = (term: Term): boolean => !isArithmetic(term) && isPoint(rangeOf(term));

  const combine = (term: Term, parts: readonly Term[]): Polynomial | undefined => {
    if (parts.length === 0) return isFixed(term) ? constantOf(rangeOf(term).low) : undefined;
    const [a, b, c] = parts.map((part) => results.get(part)!) as [
      Polynomial,
      Polynomial,
      Polynomial,
    ];
    if (parts.length === 1) return a;
    if (term.op === "add") return plus(a, b);
    if (term.op === "subtract") return plus(a, opposite(b));
    if (term.op === "multiply") return times(a, b);
    if (term.op === "select") {
      const gain = times(a, plus(b, opposite(c)));
      return gain && plus(gain, c);
    }
    const exponent = wholeExponent(parts[1]!.range);
    return exponent
      ? new Array<Polynomial>(exponent - 1).fill(a).reduce<Polynomial | undefined>(times, a)
      : undefined;
  };

  return (root) => {
    const needed = reachable([root], (term) => partsOf(term).length === 0);
    for (const term of needed.filter((found) => !results.has(found))) {
      const result = combine(term, partsOf(term));
      results.set(term, result && result.length <= MAX_MONOMIALS ? result : productOf([term]));
      spend(1 + (result?.length ?? 0));
    }
    return results.get(root)!;
  };
}

function isArithmetic(term: Term): boolean {
  return term.op === "add" || term.op === "subtract" || term.op === "multiply" || isChoice(term);
}
