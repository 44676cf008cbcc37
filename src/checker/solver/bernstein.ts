/**
 * An upper bound of a polynomial, from its coefficients in the Bernstein basis. It is exact where
 * the highest value lies at a corner, which is where ties usually are.
 *
 * An atom with one finite end is counted from that end. The polynomial is then bounded if no
 * coefficient of a power of that distance is positive.
 */

import {
  add,
  intersect,
  isBounded,
  multiply,
  only,
  range,
  REALS,
  wholePower,
  type Range,
} from "../numbers/range.js";
import { largeDivisor, Rational } from "../numbers/rational.js";
import { independentParts, type Monomial, type Polynomial } from "../terms/polynomial.js";
import type { Term } from "../terms/term.js";
import type { Budget } from "./budget.js";

const { ZERO, MINUS_INFINITY } = Rational;
const MAX_COEFFICIENTS = 1024;

type RangeOf = (atom: Term) => Range;

/** One atom's direction in the table of coefficients. */
interface Axis {
  readonly atom: Term;
  readonly range: Range;
  readonly degree: number;
  readonly stride: number;
}

/** A range that holds every value. Only its upper end is tight. */
export function boundAbove(polynomial: Polynomial, rangeOf: RangeOf, budget: Budget): Range {
  let total = only(ZERO);
  for (const part of independentParts(polynomial, ({ atoms }) => atoms)) {
    budget.spend(2 * part.length);
    const plain = part.map((monomial) => boundMonomial(monomial, rangeOf)).reduce(add);
    const tight = part.length > 1 ? boundByBasis(part, rangeOf, budget) : REALS;
    total = add(total, intersect(plain, tight) ?? plain);
  }
  return total;
}

function degreeIn({ atoms }: Monomial, atom: Term): number {
  return atoms.includes(atom) ? atoms.lastIndexOf(atom) - atoms.indexOf(atom) + 1 : 0;
}

function boundMonomial(monomial: Monomial, rangeOf: RangeOf): Range {
  return [...new Set(monomial.atoms)]
    .map((atom) => wholePower(rangeOf(atom), degreeIn(monomial, atom)))
    .reduce(multiply, only(monomial.coefficient));
}

function boundByBasis(polynomial: Polynomial, rangeOf: RangeOf, budget: Budget): Range {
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

  // The table holds whole numbers: each coefficient times `scale`.
  const fractions = polynomial.map(({ coefficient }) => coefficient.fraction);
  let scale = fractions.reduce((common, [, bottom]) => commonMultiple(common, bottom), 1n);
  const table = new Array<bigint>(size).fill(0n);
  fractions.forEach(([top, bottom], at) => {
    const monomial = polynomial[at]!;
    const place = axes.reduce((sum, axis) => sum + axis.stride * degreeIn(monomial, axis.atom), 0);
    table[place] = top * (scale / bottom);
  });
  for (const axis of axes) scale *= changeBasis(table, axis);

  const endless = axes.filter(({ range }) => !isBounded(range));
  const grows = (place: number): boolean => endless.some((axis) => indexOn(axis, place) > 0);
  if (table.some((value, place) => value > 0n && grows(place))) return REALS;
  const highest = table.reduce((a, b, place) => (b > a && !grows(place) ? b : a));
  const isTight = (place: number): boolean => table[place] === (grows(place) ? 0n : highest);
  const bound = Rational.ratio(highest, scale);
  return range(MINUS_INFINITY, bound, true, !isReached(axes, size, isTight));
}

function commonMultiple(a: bigint, b: bigint): bigint {
  return a % b === 0n ? a : (a / largeDivisor(a, b)) * b;
}

function indexOn({ stride, degree }: Axis, place: number): number {
  return Math.floor(place / stride) % (degree + 1);
}

/**
 * Rewrites each line of coefficients along an axis, from powers of the atom to the new basis.
 * Gives the factor by which all of them grew, so as to stay whole.
 */
function changeBasis(table: bigint[], axis: Axis): bigint {
  const { degree, stride } = axis;
  const { low, high } = axis.range;
  const hasTwoEnds = isBounded(axis.range);
  // The atom is `(origin + unit * t) / below`, with `t` from 0 up.
  const [top, bottom] = (low.isFinite ? low : high).fraction;
  const [farTop, farBottom] = hasTwoEnds
    ? high.fraction
    : [top + (low.isFinite ? 1n : -1n), bottom];
  const below = commonMultiple(bottom, farBottom);
  const origin = top * (below / bottom);
  const unit = farTop * (below / farBottom) - origin;

  // With two ends, the k-th power is divided by its binomial coefficient.
  const powers = Array.from({ length: degree + 1 }, (_, k) => k);
  const lifts = powers.map((k) => below ** BigInt(degree - k));
  const weights = powers.map(
    (k) => unit ** BigInt(k) * (hasTwoEnds ? factorial(k) * factorial(degree - k) : 1n),
  );

  for (let start = 0; start < table.length; start++) {
    if (indexOn(axis, start) > 0) continue;
    const at = (k: number): number => start + k * stride;
    for (let k = 0; k < degree && below !== 1n; k++) table[at(k)]! *= lifts[k]!;
    for (let done = 0; done < degree && origin !== 0n; done++) {
      for (let k = degree - 1; k >= done; k--) table[at(k)]! += origin * table[at(k + 1)]!;
    }
    for (let k = 0; k <= degree; k++) if (weights[k] !== 1n) table[at(k)]! *= weights[k]!;
    for (let done = 1; done <= degree && hasTwoEnds; done++) {
      for (let k = degree; k >= done; k--) table[at(k)]! += table[at(k - 1)]!;
    }
  }
  return lifts[0]! * weights[0]!;
}

function factorial(n: number): bigint {
  return n <= 1 ? 1n : BigInt(n) * factorial(n - 1);
}

/** The bound can only be reached on a face of the box whose coefficients are all tight. */
function isReached(
  axes: readonly Axis[],
  size: number,
  isTight: (place: number) => boolean,
): boolean {
  const closed = axes.filter(({ range }) => !range.lowOpen || !range.highOpen);
  const isAtClosedEnd = ({ range, degree }: Axis, index: number): boolean =>
    range.low.isFinite && range.high.isFinite
      ? (index === 0 && !range.lowOpen) || (index === degree && !range.highOpen)
      : index === 0;
  const faces = new Map<number, boolean>();
  for (let place = 0; place < size; place++) {
    if (!closed.every((axis) => isAtClosedEnd(axis, indexOn(axis, place)))) continue;
    const face = closed.reduce((sum, axis) => sum + axis.stride * indexOn(axis, place), 0);
    faces.set(face, (faces.get(face) ?? true) && isTight(place));
  }
  return [...faces.values()].includes(true);
}
