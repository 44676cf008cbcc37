/**
 * The exponential, logarithm and square root, from which every other function is built. They work
 * in fixed point with 320 fraction bits and lose fewer than 100, so no verdict depends on the
 * machine's floating point. An argument whose effect would be lost in rounding is refused.
 */

import { giveUp, MAX_BITS } from "../limits.js";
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

/** Real and imaginary parts, each multiplied by `UNIT`. */
type Fixed = readonly [real: bigint, imaginary: bigint];

const PRECISION = 320n;
const UNIT = 1n << PRECISION;

/** The series is summed at `z / 2^HALVINGS`, where it converges fast, and then squared back. */
const HALVINGS = 12n;

/** A guess keeps this many fraction bits. Math libraries differ in the last ones. */
const GUESS_BITS = 36;

const FIXED_PI = fromDigits(
  "3.14159265358979323846264338327950288419716939937510" +
    "58209749445923078164062862089986280348253421170679",
);

const FIXED_LN2 = fromDigits(
  "0.69314718055994530941723212145817656807550013436025" +
    "52541206800094933936219696947156058633269964186875",
);

export const PI = scalar(FIXED_PI, 0n, UNIT, false);

function fromDigits(decimal: string): bigint {
  const places = BigInt(decimal.length - 2);
  return (BigInt(decimal.replace(".", "")) << PRECISION) / 10n ** places;
}

/** `e^z = 2^k * e^(z - k ln 2)`, with the angle taken modulo 2π. */
export function exp(z: Scalar): Scalar {
  if (isZero(z)) return ONE;
  if (isTiny(z) || numeratorSize(z) >> 64n > z.over) giveUp();
  const [real, imaginary] = toFixed(z, 0);
  const twos = real / FIXED_LN2;
  if (absolute(twos) > MAX_BITS) giveUp();
  return scaled(series([real % FIXED_LN2, imaginary % (2n * FIXED_PI)]), twos);
}

/** The inexact value `z * 2^twos`. */
function scaled([x, y]: Fixed, twos: bigint): Scalar {
  if (twos < 0n) return scalar(x, y, UNIT << -twos, false);
  return scalar(x << twos, y << twos, UNIT, false);
}

/** The principal value. Two steps of Halley's method take a 36-bit guess past 320 bits. */
export function log(z: Scalar): Scalar {
  const offset = subtract(z, ONE);
  if (isZero(offset)) return ZERO;
  if (isZero(z) || isTiny(offset)) giveUp();
  const twos = bitsOf(numeratorSize(z)) - bitsOf(z.over);
  const target = toFixed(z, -twos);
  const [x, y] = refine(refine(guessLog(target), target), target);
  return scalar(x + BigInt(twos) * FIXED_LN2, y, UNIT, false);
}

/** Of a positive real. Newton's method doubles the good bits of a double's root three times. */
export function positiveRoot(a: Scalar): Scalar {
  const twos = (bitsOf(a.real) - bitsOf(a.over)) / 2;
  const [square] = toFixed(a, -2 * twos);
  let root = fromDouble(Math.sqrt(toNearby(square)));
  for (let step = 0; step < 3; step++) root = (root + (square << PRECISION) / root) >> 1n;
  return scaled([root, 0n], BigInt(twos));
}

function isTiny(z: Scalar): boolean {
  return numeratorSize(z) < z.over >> 80n;
}

/** `z * 2^twos` in fixed point. */
function toFixed(z: Scalar, twos: number): Fixed {
  const convert = (part: bigint): bigint => shift(part << PRECISION, twos) / z.over;
  return [convert(z.real), convert(z.imaginary)];
}

function guessLog([real, imaginary]: Fixed): Fixed {
  const [x, y] = [toNearby(real), toNearby(imaginary)];
  const rounded = (part: number): bigint =>
    fromDouble(Math.floor(part * 2 ** GUESS_BITS + 0.5) / 2 ** GUESS_BITS);
  return [rounded(Math.log(Math.hypot(x, y))), rounded(Math.atan2(y, x))];
}

function toNearby(part: bigint): number {
  return Number(part) / Number(UNIT);
}

function fromDouble(part: number): bigint {
  return BigInt(Math.trunc(part * Number(UNIT)));
}

/** `w + 2 (z - e^w) / (z + e^w)`. */
function refine(w: Fixed, z: Fixed): Fixed {
  const [x, y] = series(w);
  const [real, imaginary] = over([z[0] - x, z[1] - y], [z[0] + x, z[1] + y]);
  return [w[0] + 2n * real, w[1] + 2n * imaginary];
}

/** Taylor's series for `e^z`, where `|z| < 8`: at most 30 terms. */
function series([real, imaginary]: Fixed): Fixed {
  const small: Fixed = [real >> HALVINGS, imaginary >> HALVINGS];
  let term: Fixed = [UNIT, 0n];
  let sum = term;
  for (let index = 1n; term[0] !== 0n || term[1] !== 0n; index++) {
    const [x, y] = times(term, small);
    term = [x / index, y / index];
    sum = [sum[0] + term[0], sum[1] + term[1]];
  }
  for (let count = 0n; count < HALVINGS; count++) sum = times(sum, sum);
  return sum;
}

function times([a, b]: Fixed, [c, d]: Fixed): Fixed {
  if (d === 0n) return [(a * c) >> PRECISION, (b * c) >> PRECISION];
  return [(a * c - b * d) >> PRECISION, (a * d + b * c) >> PRECISION];
}

function over([a, b]: Fixed, [c, d]: Fixed): Fixed {
  const norm = (c * c + d * d) >> PRECISION;
  return [(a * c + b * d) / norm, (b * c - a * d) / norm];
}
