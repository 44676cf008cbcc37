/**
 * Complex rational numbers of big integers. Arithmetic on exact values is exact. The result of a
 * root or a transcendental function is inexact, and is trusted to 200 bits (60 digits): a
 * difference that cancels more bits than that is zero. The test is relative, so tiny values stay
 * distinct.
 */

import { giveUp, MAX_SCALAR_BITS } from "../limits.js";

/**
 * `(real + imaginary * i) / denominator`, with a positive denominator. The fraction is not reduced,
 * since a gcd would cost more than it saves.
 */
export interface Scalar {
  readonly real: bigint;
  readonly imaginary: bigint;
  readonly denominator: bigint;
  readonly exact: boolean;
}

const TRUSTED_BITS = 200n;
const TOO_LARGE = 1n << BigInt(MAX_SCALAR_BITS);
const ONE_WORD = 1n << 64n;

export const ZERO = fraction(0n);
export const ONE = fraction(1n);
export const HALF = fraction(1n, 2n);
export const I = scalar(0n, 1n, 1n, true);

export function fraction(numerator: bigint, denominator = 1n): Scalar {
  return scalar(numerator, 0n, denominator, true);
}

export function scalar(
  real: bigint,
  imaginary: bigint,
  denominator: bigint,
  exact: boolean,
): Scalar {
  const size = absolute(real) + absolute(imaginary);
  if (denominator <= 0n || denominator >= TOO_LARGE || size >= TOO_LARGE) giveUp();
  if (exact) return { real, imaginary, denominator, exact };
  return {
    real: flushToZero(real, size),
    imaginary: flushToZero(imaginary, size),
    denominator,
    exact,
  };
}

/** Gives zero for a part that is within the rounding error of a number of this size. */
function flushToZero(part: bigint, size: bigint): bigint {
  return absolute(part) < size >> TRUSTED_BITS ? 0n : part;
}

export function absolute(integer: bigint): bigint {
  return integer < 0n ? -integer : integer;
}

/** The number of bits in the magnitude, rounded up to a multiple of four. */
export function bitsOf(integer: bigint): number {
  return absolute(integer).toString(16).length * 4;
}

/** The magnitude of the numerator, to within a factor of √2. */
export function numeratorSize(a: Scalar): bigint {
  return absolute(a.real) + absolute(a.imaginary);
}

/** The cost of arithmetic on this value, in operations of a budget. */
export function arithmeticCost(a: Scalar): number {
  const size = numeratorSize(a) + a.denominator;
  if (size < ONE_WORD) return 1;
  const words = bitsOf(size) >> 6;
  return words + ((words * words) >> 8);
}

export function add(a: Scalar, b: Scalar): Scalar {
  const real = a.real * b.denominator + b.real * a.denominator;
  const imaginary = a.imaginary * b.denominator + b.imaginary * a.denominator;
  const denominator = a.denominator * b.denominator;
  if (a.exact && b.exact) return scalar(real, imaginary, denominator, true);
  const size = numeratorSize(a) * b.denominator;
  return scalar(flushToZero(real, size), flushToZero(imaginary, size), denominator, false);
}

export function negate(a: Scalar): Scalar {
  return { ...a, real: -a.real, imaginary: -a.imaginary };
}

export function conjugate(a: Scalar): Scalar {
  return { ...a, imaginary: -a.imaginary };
}

export function subtract(a: Scalar, b: Scalar): Scalar {
  return add(a, negate(b));
}

export function multiply(a: Scalar, b: Scalar): Scalar {
  const real = a.real * b.real - a.imaginary * b.imaginary;
  const imaginary = a.real * b.imaginary + a.imaginary * b.real;
  return scalar(real, imaginary, a.denominator * b.denominator, a.exact && b.exact);
}

/** The reciprocal. Gives up on zero. */
export function invert(a: Scalar): Scalar {
  const { real, imaginary, denominator, exact } = a;
  if (isReal(a)) return scalar(real < 0n ? -denominator : denominator, 0n, absolute(real), exact);
  return scalar(
    real * denominator,
    -imaginary * denominator,
    real * real + imaginary * imaginary,
    exact,
  );
}

export function divide(a: Scalar, b: Scalar): Scalar {
  return multiply(a, invert(b));
}

export function isReal(a: Scalar): boolean {
  return a.imaginary === 0n;
}

export function isZero(a: Scalar): boolean {
  return a.real === 0n && isReal(a);
}

export function equal(a: Scalar, b: Scalar): boolean {
  return isZero(subtract(a, b));
}

/** -1, 0 or 1. Gives up on a value that is not real. */
export function sign(a: Scalar): number {
  if (!isReal(a)) giveUp();
  if (a.real === 0n) return 0;
  return a.real < 0n ? -1 : 1;
}

/** The integer that a value equals, if any. */
export function asInteger(a: Scalar): bigint | undefined {
  const nearest = floorOf(2n * a.real + a.denominator, 2n * a.denominator);
  return equal(a, fraction(nearest)) ? nearest : undefined;
}

export function floor(a: Scalar): Scalar {
  if (!isReal(a)) giveUp();
  const unsure = !a.exact && absolute(a.real) >> (TRUSTED_BITS / 2n) > a.denominator;
  if (unsure) giveUp();
  return fraction(asInteger(a) ?? floorOf(a.real, a.denominator));
}

function floorOf(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  return numerator % denominator < 0n ? quotient - 1n : quotient;
}

/** `integer * 2^bits`, where `bits` may be negative. */
export function shift(integer: bigint, bits: number): bigint {
  return bits < 0 ? integer >> BigInt(-bits) : integer << BigInt(bits);
}

/**
 * The double nearest to the real part. A sticky bit records any remainder, so that ties round
 * correctly.
 */
export function toDouble(a: Scalar): number {
  const bits = 72 + bitsOf(a.denominator) - bitsOf(a.real);
  const numerator = shift(absolute(a.real), Math.max(bits, 0));
  const denominator = shift(a.denominator, Math.max(-bits, 0));
  const remainder = numerator % denominator === 0n ? 0n : 1n;
  const mantissa = Number((numerator / denominator) | remainder);
  if (mantissa === 0) return 0;
  const half = bits >> 1;
  const magnitude = mantissa * 2 ** -half * 2 ** (half - bits);
  return a.real < 0n ? -magnitude : magnitude;
}
