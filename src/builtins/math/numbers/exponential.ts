/**
 * The exponential, logarithm and square root, from which every other function is built. They work
 * in fixed point with 320 fraction bits and lose fewer than 100, so no verdict depends on the
 * machine's floating point. An argument whose effect would be lost in rounding is refused.
 */

import { giveUp, MAX_SCALAR_BITS } from "../limits.js";
import {
  absolute,
  bitsOf,
  isZero,
  numeratorSize,
  ONE,
  type Scalar,
  scalar,
  shift,
  subtract,
  ZERO,
} from "./scalar.js";

/** Real and imaginary parts, each multiplied by `FIXED_ONE`. */
type Fixed = readonly [real: bigint, imaginary: bigint];

const PRECISION = 320n;
const FIXED_ONE = 1n << PRECISION;

/**
 * Argument reduction halves `z` this many times, so that the series converges fast. The sum is then
 * squared as often.
 */
const HALVINGS = 12n;

/**
 * An initial guess keeps only this many fraction bits, because math libraries differ in the last
 * ones.
 */
const GUESS_BITS = 36;

const FIXED_PI = fromDigits(
  "3.14159265358979323846264338327950288419716939937510" +
    "58209749445923078164062862089986280348253421170679",
);

const FIXED_LN2 = fromDigits(
  "0.69314718055994530941723212145817656807550013436025" +
    "52541206800094933936219696947156058633269964186875",
);

export const PI = scalar(FIXED_PI, 0n, FIXED_ONE, false);

function fromDigits(decimal: string): bigint {
  const places = BigInt(decimal.length - 2);
  return (BigInt(decimal.replace(".", "")) << PRECISION) / 10n ** places;
}

/** Computes `e^z` as `2^k * e^(z - k ln 2)`, with the angle taken modulo 2π. */
export function exp(z: Scalar): Scalar {
  if (isZero(z)) return ONE;
  if (isTiny(z) || numeratorSize(z) >> 64n > z.denominator) giveUp();
  const [real, imaginary] = toFixed(z, 0);
  const twos = real / FIXED_LN2;
  if (absolute(twos) > MAX_SCALAR_BITS) giveUp();
  return fromFixed(expSeries([real % FIXED_LN2, imaginary % (2n * FIXED_PI)]), twos);
}

/** The inexact value `z * 2^twos`. */
function fromFixed([x, y]: Fixed, twos: bigint): Scalar {
  if (twos < 0n) return scalar(x, y, FIXED_ONE << -twos, false);
  return scalar(x << twos, y << twos, FIXED_ONE, false);
}

/** The principal logarithm. Two steps of Halley's method take a 36-bit guess past 320 bits. */
export function log(z: Scalar): Scalar {
  const offset = subtract(z, ONE);
  if (isZero(offset)) return ZERO;
  if (isZero(z) || isTiny(offset)) giveUp();
  const twos = bitsOf(numeratorSize(z)) - bitsOf(z.denominator);
  const target = toFixed(z, -twos);
  const [x, y] = refineLog(refineLog(guessLog(target), target), target);
  return scalar(x + BigInt(twos) * FIXED_LN2, y, FIXED_ONE, false);
}

/**
 * The square root of a positive real. Three steps of Newton's method refine a double's root, and
 * each doubles the correct bits.
 */
export function positiveRoot(a: Scalar): Scalar {
  const twos = (bitsOf(a.real) - bitsOf(a.denominator)) / 2;
  const [square] = toFixed(a, -2 * twos);
  let root = fromDouble(Math.sqrt(fixedToDouble(square)));
  for (let step = 0; step < 3; step++) root = (root + (square << PRECISION) / root) >> 1n;
  return fromFixed([root, 0n], BigInt(twos));
}

function isTiny(z: Scalar): boolean {
  return numeratorSize(z) < z.denominator >> 80n;
}

/** Converts `z * 2^twos` to fixed point. */
function toFixed(z: Scalar, twos: number): Fixed {
  const convert = (part: bigint): bigint => shift(part << PRECISION, twos) / z.denominator;
  return [convert(z.real), convert(z.imaginary)];
}

function guessLog([real, imaginary]: Fixed): Fixed {
  const [x, y] = [fixedToDouble(real), fixedToDouble(imaginary)];
  const rounded = (part: number): bigint =>
    fromDouble(Math.floor(part * 2 ** GUESS_BITS + 0.5) / 2 ** GUESS_BITS);
  return [rounded(Math.log(Math.hypot(x, y))), rounded(Math.atan2(y, x))];
}

function fixedToDouble(part: bigint): number {
  return Number(part) / Number(FIXED_ONE);
}

function fromDouble(part: number): bigint {
  return BigInt(Math.trunc(part * Number(FIXED_ONE)));
}

/** One step of Halley's method for `e^w = z`: `w + 2 (z - e^w) / (z + e^w)`. */
function refineLog(w: Fixed, z: Fixed): Fixed {
  const [x, y] = expSeries(w);
  const [real, imaginary] = fixedQuotient([z[0] - x, z[1] - y], [z[0] + x, z[1] + y]);
  return [w[0] + 2n * real, w[1] + 2n * imaginary];
}

/** Taylor's series for `e^z`, where `|z| < 8`: at most 30 terms. */
function expSeries([real, imaginary]: Fixed): Fixed {
  const small: Fixed = [real >> HALVINGS, imaginary >> HALVINGS];
  let term: Fixed = [FIXED_ONE, 0n];
  let sum = term;
  for (let index = 1n; term[0] !== 0n || term[1] !== 0n; index++) {
    const [x, y] = fixedProduct(term, small);
    term = [x / index, y / index];
    sum = [sum[0] + term[0], sum[1] + term[1]];
  }
  for (let count = 0n; count < HALVINGS; count++) sum = fixedProduct(sum, sum);
  return sum;
}

function fixedProduct([a, b]: Fixed, [c, d]: Fixed): Fixed {
  if (d === 0n) return [(a * c) >> PRECISION, (b * c) >> PRECISION];
  return [(a * c - b * d) >> PRECISION, (a * d + b * c) >> PRECISION];
}

function fixedQuotient([a, b]: Fixed, [c, d]: Fixed): Fixed {
  const norm = (c * c + d * d) >> PRECISION;
  return [(a * c + b * d) / norm, (b * c - a * d) / norm];
}
