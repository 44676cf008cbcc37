/**
 * Bounds a polynomial from above by its largest coefficient in the Bernstein basis. The bound is
 * exact if that coefficient belongs to a corner of the box. Two rewards that tie exactly usually do
 * so at a corner, and a looser bound could not prove the tie harmless.
 *
 * The polynomial's variables are called atoms (see `terms/polynomial.ts`). An atom whose range has
 * only one finite end is written as its distance from that end. The polynomial then has a bound if
 * no power of that distance has a positive coefficient.
 */

import {
  add,
  intersect,
  isBounded,
  multiply,
  singleton,
  range,
  REALS,
  wholePower,
  type Range,
} from "../numbers/range.js";
import { bigGcd, Rational } from "../numbers/rational.js";
import { independentParts, type Monomial, type Polynomial } from "../terms/polynomial.js";
import type { Term } from "../terms/term.js";
import type { Budget } from "./budget.js";

const { ZERO, MINUS_INFINITY } = Rational;
const MAX_COEFFICIENTS = 1024;

type RangeOf = (atom: Term) => Range;

/** One dimension of the coefficient tensor, which is stored flat. Each atom has one. */
interface Axis {
  readonly atom: Term;
  readonly range: Range;
  readonly degree: number;
  readonly stride: number;
}

/** A range that contains every value of the polynomial. Only its upper end is tight. */
export function boundAbove(polynomial: Polynomial, rangeOf: RangeOf, budget: Budget): Range {
  let total = singleton(ZERO);
  for (const part of independentParts(polynomial, ({ atoms }) => atoms)) {
    budget.spend(2 * part.length);
    const naive = part.map((monomial) => boundMonomial(monomial, rangeOf)).reduce(add);
    const tight = part.length > 1 ? bernsteinBound(part, rangeOf, budget) : REALS;
    total = add(total, intersect(naive, tight) ?? naive);
  }
  return total;
}

function degreeIn({ atoms }: Monomial, atom: Term): number {
  return atoms.includes(atom) ? atoms.lastIndexOf(atom) - atoms.indexOf(atom) + 1 : 0;
}

function boundMonomial(monomial: Monomial, rangeOf: RangeOf): Range {
  return [...new Set(monomial.atoms)]
    .map((atom) => wholePower(rangeOf(atom), degreeIn(monomial, atom)))
    .reduce(multiply, singleton(monomial.coefficient));
}

/**
 * The largest Bernstein coefficient as an upper bound, or all reals if the method does not apply.
 */
function bernsteinBound(polynomial: Polynomial, rangeOf: RangeOf, budget: Budget): Range {
  const axes: Axis[] = [];
  let size = 1;
  for (const atom of new Set(polynomial.flatMap(({ atoms }) => atoms))) {
    const degree = Math.max(...polynomial.map((monomial) => degreeIn(monomial, atom)));
    const { low, high } = rangeOf(atom);
    axes.push({ atom, range: rangeOf(atom), degree, stride: size });
    size *= degree + 1;
    if (size > MAX_COEFFICIENTS || (!low.isFinite && !high.isFinite)) return REALS;
  }
  budget.spend((size * axes.length) >> 1);

  // The table stores integers: each coefficient times the common denominator `scale`.
  const fractions = polynomial.map(({ coefficient }) => coefficient.fraction);
  let scale = fractions.reduce(
    (common, [, denominator]) => commonMultiple(common, denominator),
    1n,
  );
  const table = new Array<bigint>(size).fill(0n);
  fractions.forEach(([numerator, denominator], at) => {
    const monomial = polynomial[at]!;
    const offset = axes.reduce((sum, axis) => sum + axis.stride * degreeIn(monomial, axis.atom), 0);
    table[offset] = numerator * (scale / denominator);
  });
  for (const axis of axes) scale *= changeBasis(table, axis);

  const unboundedAxes = axes.filter(({ range }) => !isBounded(range));
  const grows = (offset: number): boolean =>
    unboundedAxes.some((axis) => indexOn(axis, offset) > 0);
  if (table.some((value, offset) => value > 0n && grows(offset))) return REALS;
  const highest = table.reduce((a, b, offset) => (b > a && !grows(offset) ? b : a));
  const isTight = (offset: number): boolean => table[offset] === (grows(offset) ? 0n : highest);
  const bound = Rational.ratio(highest, scale);
  return range(MINUS_INFINITY, bound, true, !mayBeAttained(axes, size, isTight));
}

function commonMultiple(a: bigint, b: bigint): bigint {
  return a % b === 0n ? a : (a / bigGcd(a, b)) * b;
}

function indexOn({ stride, degree }: Axis, offset: number): number {
  return Math.floor(offset / stride) % (degree + 1);
}

/**
 * Converts the coefficients along one axis from the power basis to the Bernstein basis, in place.
 * It scales them all by one factor so that they stay integers, and returns that factor.
 */
function changeBasis(table: bigint[], axis: Axis): bigint {
  const { degree, stride } = axis;
  const { low, high } = axis.range;
  const hasTwoEnds = isBounded(axis.range);
  // Substitute `(origin + unit * t) / commonDenominator` for the atom, where `t` starts at 0.
  const [numerator, denominator] = (low.isFinite ? low : high).fraction;
  const [farNumerator, farDenominator] = hasTwoEnds
    ? high.fraction
    : [numerator + (low.isFinite ? 1n : -1n), denominator];
  const commonDenominator = commonMultiple(denominator, farDenominator);
  const origin = numerator * (commonDenominator / denominator);
  const unit = farNumerator * (commonDenominator / farDenominator) - origin;

  // If the range is bounded, the k-th coefficient has to be divided by `degree` choose k.
  // Multiplying it by k! (degree - k)! does that, up to a common factor.
  const powers = Array.from({ length: degree + 1 }, (_, k) => k);
  const multipliers = powers.map((k) => commonDenominator ** BigInt(degree - k));
  const weights = powers.map(
    (k) => unit ** BigInt(k) * (hasTwoEnds ? factorial(k) * factorial(degree - k) : 1n),
  );

  for (let start = 0; start < table.length; start++) {
    if (indexOn(axis, start) > 0) continue;
    const at = (k: number): number => start + k * stride;
    for (let k = 0; k < degree && commonDenominator !== 1n; k++) table[at(k)]! *= multipliers[k]!;
    for (let done = 0; done < degree && origin !== 0n; done++) {
      for (let k = degree - 1; k >= done; k--) table[at(k)]! += origin * table[at(k + 1)]!;
    }
    for (let k = 0; k <= degree; k++) if (weights[k] !== 1n) table[at(k)]! *= weights[k]!;
    for (let done = 1; done <= degree && hasTwoEnds; done++) {
      for (let k = degree; k >= done; k--) table[at(k)]! += table[at(k - 1)]!;
    }
  }
  return multipliers[0]! * weights[0]!;
}

function factorial(n: number): bigint {
  return n <= 1 ? 1n : BigInt(n) * factorial(n - 1);
}

/**
 * Whether the polynomial may attain its bound, which makes the upper end closed. It can only do so
 * on a face of the box that touches no open end, and on which every coefficient equals the bound.
 */
function mayBeAttained(
  axes: readonly Axis[],
  size: number,
  isTight: (offset: number) => boolean,
): boolean {
  const closed = axes.filter(({ range }) => !range.lowOpen || !range.highOpen);
  const isAtClosedEnd = ({ range, degree }: Axis, index: number): boolean =>
    range.low.isFinite && range.high.isFinite
      ? (index === 0 && !range.lowOpen) || (index === degree && !range.highOpen)
      : index === 0;
  const faces = new Map<number, boolean>();
  for (let offset = 0; offset < size; offset++) {
    if (!closed.every((axis) => isAtClosedEnd(axis, indexOn(axis, offset)))) continue;
    const face = closed.reduce((sum, axis) => sum + axis.stride * indexOn(axis, offset), 0);
    faces.set(face, (faces.get(face) ?? true) && isTight(offset));
  }
  return [...faces.values()].includes(true);
}
