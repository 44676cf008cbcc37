/**
 * The operations of terms: on doubles, forwards on ranges, and backwards on ranges.
 *
 * Each is defined on all real numbers, and gives zero where the language gives NaN or an infinity.
 * When that happens is a term of its own. A condition is 0 or 1, so `and` is a product.
 */

import * as irrational from "../numbers/irrational.js";
import * as ranges from "../numbers/range.js";
import { FALSE, TRUE, UNIT, type Range } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";

type Narrowed = readonly (Range | undefined)[];

interface Meaning {
  readonly apply: (a: number, b: number, c: number) => number;
  readonly forward: (a: Range, b: Range, c: Range) => Range;
  /** For each operand, where it has to lie if the result is to lie in `result`. */
  readonly backward?: (result: Range, a: Range, b: Range, c: Range) => Narrowed;
}

/** Higher powers are not multiplied out. */
const MAX_EXPONENT = 16;

export function wholeExponent(exponent: Range): number | undefined {
  const { isWhole, value } = exponent.low;
  const fits = isWhole && value >= 0 && value <= MAX_EXPONENT;
  return fits && ranges.isPoint(exponent) ? value : undefined;
}

export function truthOf(condition: Range): boolean | undefined {
  return condition.low.sign > 0 ? true : condition.high.sign === 0 ? false : undefined;
}

/** What is left when two doubles all but cancel is rounding. Over the reals it is a tie. */
function sum(a: number, b: number): number {
  return Math.abs(a + b) < 1e-13 * Math.abs(a) ? 0 : a + b;
}

function orZero(value: number): number {
  return Number.isFinite(value) ? value : 0;
}

function otherFactor(product: Range, factor: Range): Range | undefined {
  if (ranges.holdsZero(factor) && ranges.holdsZero(product)) return undefined;
  const divisor = withoutZero(factor) ?? factor;
  return ranges.multiply(product, ranges.reciprocal(divisor));
}

/** Only a zero at an end can be taken out. */
function withoutZero(a: Range): Range | undefined {
  if (a.low.sign === 0) return ranges.intersect(a, ranges.POSITIVE);
  return a.high.sign === 0 ? ranges.intersect(a, ranges.NEGATIVE) : undefined;
}

/** (condition, then, else), where more is known of the result than that it is one of the two. */
function choice(
  either: (a: Range, b: Range) => Range,
  allowed: (result: Range) => Range | undefined,
): Meaning {
  return {
    apply: (condition, a, b) => (condition ? a : b),
    forward: (condition, a, b) => {
      const truth = truthOf(condition);
      if (truth === undefined) return either(a, b);
      return ranges.intersect(truth ? a : b, either(a, b)) ?? either(a, b);
    },
    backward: (result, condition, a, b) => {
      const other = allowed(result);
      if (truthOf(condition) === true) return [undefined, result, other];
      if (truthOf(condition) === false) return [undefined, other, result];
      if (!ranges.intersect(a, result)) return [FALSE, other, result];
      return ranges.intersect(b, result) ? [undefined, other, other] : [TRUE, result, other];
    },
  };
}

const from = (a: Range): Range => ranges.add(a, ranges.NOT_NEGATIVE);
const upTo = (a: Range): Range => ranges.add(a, ranges.NOT_POSITIVE);

/** The numbers whose magnitude lies in `size`, as far as they are in `a`. */
function signed(size: Range, a: Range): Range {
  const [above, below] = [ranges.intersect(a, size), ranges.intersect(a, ranges.negate(size))];
  return above && below ? ranges.hull(above, below) : (above ?? below ?? size);
}

const MEANINGS = {
  add: {
    apply: sum,
    forward: ranges.add,
    backward: (result, a, b) => [ranges.subtract(result, b), ranges.subtract(result, a)],
  },
  subtract: {
    apply: (a, b) => sum(a, -b),
    forward: ranges.subtract,
    backward: (result, a, b) => [ranges.add(result, b), ranges.subtract(a, result)],
  },
  multiply: {
    apply: (a, b) => a * b,
    forward: ranges.multiply,
    backward: (result, a, b) => [otherFactor(result, b), otherFactor(result, a)],
  },
  reciprocal: {
    apply: (a) => (a === 0 ? 0 : 1 / a),
    forward: ranges.reciprocal,
    backward: (result) => [ranges.reciprocal(result)],
  },
  power: {
    apply: (a, b) => (a === 0 && b < 0 ? 0 : a ** b || 0),
    forward: (a, b) => {
      const exponent = wholeExponent(b);
      return exponent === undefined ? irrational.power(a, b) : ranges.wholePower(a, exponent);
    },
    backward: (result, a, b) =>
      wholeExponent(b) === 2 ? [signed(irrational.sqrt(result), a)] : [],
  },
  exp: { apply: Math.exp, forward: irrational.exp, backward: (result) => [irrational.log(result)] },
  log: {
    apply: (a) => orZero(Math.log(a)),
    forward: irrational.log,
    backward: (result, a) => (ranges.isPositive(a) ? [irrational.exp(result)] : []),
  },
  sqrt: {
    apply: (a) => Math.sqrt(Math.max(a, 0)),
    forward: irrational.sqrt,
    backward: (result) => {
      const square = ranges.wholePower(result, 2);
      return [ranges.holdsZero(result) ? upTo(square) : square];
    },
  },
  tanh: { apply: Math.tanh, forward: irrational.tanh },
  sin: { apply: Math.sin, forward: irrational.sin },
  cos: { apply: Math.cos, forward: irrational.cos },
  floor: {
    apply: Math.floor,
    forward: ranges.floor,
    backward: ({ low, high }) => [ranges.range(low, high.plus(Rational.ONE), false, true)],
  },
  positive: {
    apply: (a) => Number(a > 0),
    forward: (a) => (ranges.isPositive(a) ? TRUE : a.high.sign <= 0 ? FALSE : UNIT),
    backward: (result) => [truthOf(result) ? ranges.POSITIVE : ranges.NOT_POSITIVE],
  },
  zero: {
    apply: (a) => Number(a === 0),
    forward: (a) => (ranges.holdsZero(a) ? (ranges.isPoint(a) ? TRUE : UNIT) : FALSE),
    backward: (result, a) => [truthOf(result) ? FALSE : withoutZero(a)],
  },
  select: choice(ranges.hull, () => undefined),
  min: choice(ranges.minimum, from),
  max: choice(ranges.maximum, upTo),
  abs: choice(ranges.magnitude, upTo),
  /** (a, b, share): the number that lies a share from 0 to 1 of the way from `a` to `b`. */
  between: {
    apply: (a, b, share) => a + share * (b - a),
    forward: (a, b, share) => {
      const rest = ranges.subtract(TRUE, share);
      const mixed = ranges.add(ranges.multiply(rest, a), ranges.multiply(share, b));
      return ranges.intersect(ranges.hull(a, b), mixed)!;
    },
  },
} satisfies Record<string, Meaning>;

export type Operation = keyof typeof MEANINGS;

export const OPERATIONS: Readonly<Record<Operation, Meaning>> = MEANINGS;
