/** Powers, roots and factorials. Each checks the size of its result before computing it. */

import { giveUp, MAX_SCALAR_BITS } from "../limits.js";
import { exp, log, positiveRoot } from "./exponential.js";
import {
  absolute,
  asInteger,
  bitsOf,
  conjugate,
  divide,
  equal,
  fraction,
  HALF,
  invert,
  isReal,
  isZero,
  multiply,
  negate,
  numeratorSize,
  ONE,
  type Scalar,
  sign,
  subtract,
  ZERO,
} from "./scalar.js";

const MAX_FACTORIAL = 3000n;

/** An inexact base grows by 320 bits with each multiplication, so higher powers use `exp`. */
const MAX_INEXACT_EXPONENT = 16n;

/**
 * 3 * 3 * 5 * 7 * 11. If an exponent times this is an integer, the exponent's denominator is odd.
 */
const ODD_DENOMINATORS = fraction(3465n);

/** The principal value, except that an odd root of a negative number is the real one. */
export function power(base: Scalar, exponent: Scalar): Scalar {
  if (isZero(base)) return sign(exponent) > 0 ? ZERO : giveUp();
  const whole = asInteger(exponent);
  if (whole !== undefined && (base.exact || absolute(whole) <= MAX_INEXACT_EXPONENT)) {
    return wholePower(base, whole);
  }
  const negative = isReal(base) && sign(base) < 0;
  const numerator = negative ? asInteger(multiply(exponent, ODD_DENOMINATORS)) : undefined;
  if (numerator === undefined) return exp(multiply(exponent, log(base)));
  const size = power(negate(base), exponent);
  return numerator % 2n === 0n ? size : negate(size);
}

function wholePower(base: Scalar, exponent: bigint): Scalar {
  if (exponent < 0n) return invert(wholePower(base, -exponent));
  const count = exponent > MAX_SCALAR_BITS && isFourthRootOfOne(base) ? exponent % 4n : exponent;
  const leastBits = Math.max(bitsOf(numeratorSize(base) | base.denominator) - 4, 1);
  if (count * BigInt(leastBits) > MAX_SCALAR_BITS) giveUp();
  let result = ONE;
  for (const bit of count.toString(2)) {
    result = multiply(result, result);
    if (bit === "1") result = multiply(result, base);
  }
  return result;
}

function isFourthRootOfOne(base: Scalar): boolean {
  return equal(wholePower(base, 4n), ONE);
}

export function squareRoot(a: Scalar): Scalar {
  return isReal(a) && sign(a) > 0 ? positiveRoot(a) : power(a, HALF);
}

export function magnitude(a: Scalar): Scalar {
  if (isReal(a)) return sign(a) < 0 ? negate(a) : a;
  return squareRoot(multiply(a, conjugate(a)));
}

export function factorial(n: Scalar): Scalar {
  return fraction(product(1n, naturalUpTo(n, MAX_FACTORIAL), 1n));
}

/** Computes `n (n - 2) (n - 4) …`. */
export function doubleFactorial(n: Scalar): Scalar {
  const last = naturalUpTo(n, MAX_FACTORIAL);
  return fraction(product(2n - (last % 2n), last, 2n));
}

export function binomial(n: Scalar, k: Scalar): Scalar {
  const count = naturalUpTo(k, MAX_FACTORIAL);
  if (!isReal(n) || bitsOf(numeratorSize(n) | n.denominator) * Number(count) > MAX_SCALAR_BITS) {
    giveUp();
  }
  const lowest = subtract(n, fraction(count - 1n)).real;
  const falling = divide(
    fraction(product(lowest, n.real, n.denominator)),
    fraction(n.denominator ** count * product(1n, count, 1n)),
  );
  return { ...falling, exact: n.exact };
}

function naturalUpTo(a: Scalar, limit: bigint): bigint {
  const whole = asInteger(a) ?? giveUp();
  return whole >= 0n && whole <= limit ? whole : giveUp();
}

/**
 * Computes `first * (first + step) * … * last` by binary splitting, so that large factors meet only
 * at the end.
 */
function product(first: bigint, last: bigint, step: bigint): bigint {
  if (first >= last) return first === last ? first : 1n;
  const middle = first + ((last - first) / (2n * step)) * step;
  return product(first, middle, step) * product(middle + step, last, step);
}
