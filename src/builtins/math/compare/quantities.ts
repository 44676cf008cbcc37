/** Decides whether two numbers or expressions are equal, or are multiples of each other. */

import { type Budget, spend } from "../limits.js";
import { magnitude } from "../numbers/powers.js";
import {
  divide,
  equal,
  fraction,
  isReal,
  isZero,
  multiply,
  type Scalar,
  sign,
  subtract,
  arithmeticCost,
} from "../numbers/scalar.js";
import { FIRST_SIGNED_POINT, needsWholeNumbers, type Samples } from "../values/evaluate.js";
import { unitsAgree } from "../values/units.js";
import type { Quantity } from "../values/value.js";

/** A decimal stands for a value that it rounds only if it has this many places and digits. */
const MIN_PLACES = 6;
const MIN_DIGITS = 4;

/** Digits past this many are the rounding error of a printed double. */
const DOUBLE_DIGITS = 15;

const DECIMAL = /^[+-]?(\d*)\.(\d+)$/;
const TERMINATING = /^[+-]?[\d.]+$/;

export function sameQuantity(a: Quantity, b: Quantity, budget: Budget): boolean {
  if (a.rounded && !b.rounded && sameQuantity(a.rounded, b, budget)) return true;
  if (b.rounded && !a.rounded && sameQuantity(a, b.rounded, budget)) return true;
  if (!unitsAgree(a.unit, b.unit)) return isInCents(a, b, budget) || isInCents(b, a, budget);
  if (a.spelling === b.spelling || sameSamples(a.samples, b.samples, budget)) return true;
  if (decimalRounds(a, b) || decimalRounds(b, a)) return true;
  if (a.percent === b.percent) return false;
  const [percentage, plain] = a.percent ? [a, b] : [b, a];
  return isHundredfold(percentage, plain, budget);
}

function isInCents(cents: Quantity, whole: Quantity, budget: Budget): boolean {
  const isMoney = cents.unit.of === "cent" && ["usd", "eur"].includes(whole.unit.of);
  return isMoney && cents.unit.per === whole.unit.per && isHundredfold(cents, whole, budget);
}

function isHundredfold(a: Quantity, b: Quantity, budget: Budget): boolean {
  return sameSamples(pointwise(a.samples, [fraction(100n)], divide), b.samples, budget);
}

/**
 * Whether two expressions agree at the sample points. Both must have a value at the same positive
 * points. Where variables may be negative, only real values count, so `\ln x^2` is `2 \ln x` but
 * `\sqrt{x^2}` is not `x`. An expression that needs integers is compared only where it has a value.
 */
function sameSamples(a: Samples, b: Samples, budget: Budget): boolean {
  let agreed = false;
  for (let point = 0; point < Math.max(a.length, b.length); point++) {
    const [x, y] = [sampleAt(a, point), sampleAt(b, point)];
    if (point >= FIRST_SIGNED_POINT && !(x && y && isReal(x) && isReal(y))) continue;
    if (!x && (!y || needsWholeNumbers(a))) continue;
    if (!y && needsWholeNumbers(b)) continue;
    if (!x || !y) return false;
    spend(budget, arithmeticCost(x) + arithmeticCost(y));
    if (!equal(x, y)) return false;
    agreed = true;
  }
  return agreed;
}

function sampleAt(samples: Samples, point: number): Scalar | undefined {
  return samples[samples.length === 1 ? 0 : point];
}

export function pointwise(
  a: Samples,
  b: Samples,
  combine: (x: Scalar, y: Scalar) => Scalar,
): Samples {
  return (a.length > b.length ? a : b).map((_, point) => {
    const [x, y] = [sampleAt(a, point), sampleAt(b, point)];
    return x && y && combine(x, y);
  });
}

/** Whether `decimal` is `exact` rounded or cut off. One decimal never stands for another. */
function decimalRounds(decimal: Quantity, exact: Quantity): boolean {
  const [, whole = "", places = ""] = DECIMAL.exec(decimal.spelling) ?? [];
  const digits = (whole + places).replace(/^0+/, "").length;
  if (places.length < MIN_PLACES || digits < MIN_DIGITS) return false;
  const [written, value] = [decimal.samples[0]!, exact.samples[0]];
  if (TERMINATING.test(exact.spelling) || exact.samples.length > 1) return false;
  if (!value || !isReal(value) || sign(value) !== sign(written)) return false;

  const trusted = places.length - Math.max(digits - DOUBLE_DIGITS, 0);
  const scale = fraction(10n ** BigInt(Math.max(trusted, MIN_PLACES)));
  const shortfall = multiply(subtract(magnitude(value), magnitude(written)), scale);
  return 2n * shortfall.real >= -shortfall.denominator && shortfall.real < shortfall.denominator;
}

/** The constant `c` for which `a = c * b`, if both vary and there is one. */
export function commonFactor(a: Samples, b: Samples, budget: Budget): Scalar | undefined {
  const [x, y] = [a[0], b[0]];
  if (!x || !y || isZero(x) || isZero(y) || sameSamples(a, [x], budget)) return undefined;
  const factor = divide(x, y);
  return sameSamples(a, pointwise(b, [factor], multiply), budget) ? factor : undefined;
}

/** Whether `a : b` is `c : d`, where none is zero. */
export function proportional(parts: readonly Samples[], budget: Budget): boolean {
  if (parts.some(([first]) => !first || isZero(first))) return false;
  const [a, b, c, d] = parts;
  return sameSamples(pointwise(a!, d!, multiply), pointwise(b!, c!, multiply), budget);
}
