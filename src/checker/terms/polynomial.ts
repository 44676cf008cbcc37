/**
 * Sparse polynomials with exact coefficients. Expanding a term into one makes equal summands
 * cancel. The variables are atoms: subterms that are not expanded further, such as an unknown or
 * `exp(x)`.
 */

import { reachable } from "../../compiler/dag.js";
import { isPoint, type Range } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { TermBuilder } from "./builder.js";
import { truthOf, wholeExponent } from "./operations.js";
import { isChoice, isCondition, type Term } from "./term.js";

export interface Monomial {
  readonly coefficient: Rational;
  /** The factors, sorted by id. A power repeats its atom. */
  readonly atoms: readonly Term[];
}

/** In normal form: sorted by `compareAtoms`, with like monomials merged and zero ones dropped. */
export type Polynomial = readonly Monomial[];

/** A product that would exceed either limit is not expanded. */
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

/** Brings a list of monomials into normal form. Sorts the list in place. */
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

/** Merges two sorted lists of factors. A repeated condition is dropped, since `c * c = c`. */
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

/** The product, or undefined if it would be too large or `a` is undefined. */
export function times(a: Polynomial | undefined, b: Polynomial): Polynomial | undefined {
  const degree = (a?.at(-1)?.atoms.length ?? 0) + (b.at(-1)?.atoms.length ?? 0);
  if (!a || a.length * b.length > MAX_MONOMIALS || degree > MAX_DEGREE) return undefined;
  const products: Monomial[] = [];
  for (const left of a) {
    for (const right of b) {
      const coefficient = left.coefficient.times(right.coefficient).reduced();
      if (coefficient.isOversized) return undefined;
      products.push({ coefficient, atoms: mergeAtoms(left.atoms, right.atoms) });
    }
  }
  return collect(products);
}

export function toTerm(polynomial: Polynomial, terms: TermBuilder): Term {
  const summands = polynomial.map(({ coefficient, atoms }) =>
    atoms.reduce((product, atom) => terms.multiply(product, atom), terms.constant(coefficient)),
  );
  return terms.sum(summands);
}

/**
 * Splits a polynomial into its connected components, where monomials that share a key are
 * connected.
 */
export function independentParts(
  polynomial: Polynomial,
  keysOf: (monomial: Monomial) => readonly unknown[],
): Polynomial[] {
  let parts: { keys: Set<unknown>; monomials: Monomial[] }[] = [];
  for (const monomial of polynomial) {
    const monomialKeys = keysOf(monomial);
    const joined = { keys: new Set(monomialKeys), monomials: [monomial] };
    parts = parts.filter(({ keys, monomials }) => {
      if (!monomialKeys.some((key) => keys.has(key))) return true;
      keys.forEach((key) => joined.keys.add(key));
      joined.monomials.push(...monomials);
      return false;
    });
    parts.push(joined);
  }
  return parts.map(({ monomials }) => collect(monomials));
}

export interface ExpansionOptions {
  /**
   * A term whose range is a single point becomes a constant, and a decided choice becomes its
   * branch.
   */
  readonly rangeOf: (term: Term) => Range;
  /** Whether an undecided `select` expands to `c * a + (1 - c) * b`. Otherwise it is an atom. */
  readonly expandsSelects: boolean;
  /** Selects further terms to keep as atoms. */
  readonly isAtom?: (term: Term) => boolean;
  readonly spend: (operations: number) => void;
}

/** Returns a memoized function that expands terms into polynomials. */
export function expander(expansion: ExpansionOptions): (term: Term) => Polynomial {
  const { rangeOf, expandsSelects, isAtom, spend } = expansion;
  const results = new Map<Term, Polynomial>();

  const partsOf = (term: Term): readonly Term[] => {
    const { op, operands } = term;
    if (results.has(term) || isFixed(term) || isAtom?.(term)) return [];
    if (op === "add" || op === "subtract" || op === "multiply" || op === "power") return operands;
    if (!isChoice(term)) return [];
    const truth = truthOf(rangeOf(operands[0]!));
    if (truth !== undefined) return [operands[truth ? 1 : 2]!];
    return op === "select" && expandsSelects ? operands : [];
  };

  /**
   * Arithmetic is expanded even if a constraint fixes its value, or the constraint would be lost.
   */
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
      const delta = times(a, plus(b, opposite(c)));
      return delta && plus(delta, c);
    }
    const exponent = wholeExponent(parts[1]!.range);
    return exponent
      ? new Array<Polynomial>(exponent - 1).fill(a).reduce<Polynomial | undefined>(times, a)
      : undefined;
  };

  return (root) => {
    const needed = reachable([root], (term) => partsOf(term).length === 0);
    for (const term of needed.filter((part) => !results.has(part))) {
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
