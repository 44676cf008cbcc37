/**
 * Exact interval arithmetic. A range is an interval with rational ends, each open or closed. Open
 * ends matter because proofs must tell `x > 0` from `x >= 0`.
 */

import type { Interval } from "../../base/interval.js";
import { Rational } from "./rational.js";

const { ZERO, ONE, INFINITY, MINUS_INFINITY } = Rational;

/** A range is never empty: functions return undefined instead. An infinite end is always open. */
export interface Range {
  readonly low: Rational;
  readonly high: Rational;
  readonly lowOpen: boolean;
  readonly highOpen: boolean;
}

/** Builds a range. An end with too many digits is rounded outwards to a double. */
export function range(low: Rational, high: Rational, lowOpen = false, highOpen = false): Range {
  if (low.isOversized) low = Rational.exactly(low.toDouble(-1));
  if (high.isOversized) high = Rational.exactly(high.toDouble(1));
  return { low, high, lowOpen: lowOpen || !low.isFinite, highOpen: highOpen || !high.isFinite };
}

export function singleton(value: Rational): Range {
  return { low: value, high: value, lowOpen: false, highOpen: false };
}

export function fromInterval({ low, high }: Interval): Range {
  return range(Rational.of(low), Rational.of(high));
}

export const REALS = range(MINUS_INFINITY, INFINITY);
export const POSITIVE = range(ZERO, INFINITY, true);
export const NEGATIVE = range(MINUS_INFINITY, ZERO, true, true);
export const NOT_NEGATIVE = range(ZERO, INFINITY);
export const NOT_POSITIVE = range(MINUS_INFINITY, ZERO);
export const UNIT_INTERVAL = range(ZERO, ONE);
export const ONLY_ZERO = singleton(ZERO);
/** A condition's truth values are the points 0 and 1. */
export const FALSE = ONLY_ZERO;
export const TRUE = singleton(ONE);

export function isPoint({ low, high }: Range): boolean {
  return low === high || low.compare(high) === 0;
}

export function isBounded({ low, high }: Range): boolean {
  return low.isFinite && high.isFinite;
}

export function isPositive({ low, lowOpen }: Range): boolean {
  return low.sign > 0 || (low.sign === 0 && lowOpen);
}

export function isNegative({ high, highOpen }: Range): boolean {
  return high.sign < 0 || (high.sign === 0 && highOpen);
}

export function containsZero(a: Range): boolean {
  return !isPositive(a) && !isNegative(a);
}

/** Positive if `a` starts above `b`. */
function compareLows(a: Range, b: Range): number {
  return a.low.compare(b.low) || Number(a.lowOpen) - Number(b.lowOpen);
}

/** Positive if `a` ends above `b`. */
function compareHighs(a: Range, b: Range): number {
  return a.high.compare(b.high) || Number(b.highOpen) - Number(a.highOpen);
}

/** The range from the low end of `from` to the high end of `to`. */
function spanning(from: Range, to: Range): Range {
  if (from === to) return from;
  return { low: from.low, high: to.high, lowOpen: from.lowOpen, highOpen: to.highOpen };
}

function unlessEmpty(a: Range): Range | undefined {
  const order = a.low.compare(a.high);
  return order < 0 || (order === 0 && !a.lowOpen && !a.highOpen) ? a : undefined;
}

/** Returns `a` itself if `b` contains it, so callers can detect a change with `===`. */
export function intersect(a: Range, b: Range): Range | undefined {
  if (a === b) return a;
  const both = spanning(compareLows(a, b) >= 0 ? a : b, compareHighs(a, b) <= 0 ? a : b);
  return both === a ? a : unlessEmpty(both);
}

/** The smallest range that contains both. */
export function hull(a: Range, b: Range): Range {
  return spanning(compareLows(a, b) <= 0 ? a : b, compareHighs(a, b) >= 0 ? a : b);
}

export function minimum(a: Range, b: Range): Range {
  return spanning(compareLows(a, b) <= 0 ? a : b, compareHighs(a, b) <= 0 ? a : b);
}

export function maximum(a: Range, b: Range): Range {
  return spanning(compareLows(a, b) >= 0 ? a : b, compareHighs(a, b) >= 0 ? a : b);
}

/** The range from the first integer in `a` to the last. Undefined if `a` contains no integer. */
export function integerHull(a: Range): Range | undefined {
  const isSettled = (end: Rational, open: boolean): boolean =>
    !end.isFinite || (end.isWhole && !open);
  if (isSettled(a.low, a.lowOpen) && isSettled(a.high, a.highOpen)) return a;
  const low = a.lowOpen ? a.low.floor().plus(ONE) : a.low.ceil();
  const high = a.highOpen ? a.high.ceil().minus(ONE) : a.high.floor();
  return unlessEmpty(range(low, high));
}

export function negate(a: Range): Range {
  return range(a.high.negated(), a.low.negated(), a.highOpen, a.lowOpen);
}

export function add(a: Range, b: Range): Range {
  const [lowOpen, highOpen] = [a.lowOpen || b.lowOpen, a.highOpen || b.highOpen];
  return range(a.low.plus(b.low), a.high.plus(b.high), lowOpen, highOpen);
}

export function subtract(a: Range, b: Range): Range {
  const [lowOpen, highOpen] = [a.lowOpen || b.highOpen, a.highOpen || b.lowOpen];
  return range(a.low.minus(b.high), a.high.minus(b.low), lowOpen, highOpen);
}

/** A product's end is closed if both factors' ends are closed, or if one is a closed 0. */
function isOpenProduct(x: Rational, xOpen: boolean, y: Rational, yOpen: boolean): boolean {
  return (xOpen || yOpen) && (xOpen || x.sign !== 0) && (yOpen || y.sign !== 0);
}

export function multiply(a: Range, b: Range): Range {
  if (a.low.sign >= 0 && b.low.sign >= 0) {
    return range(
      a.low.times(b.low),
      a.high.times(b.high),
      isOpenProduct(a.low, a.lowOpen, b.low, b.lowOpen),
      isOpenProduct(a.high, a.highOpen, b.high, b.highOpen),
    );
  }
  if (a.low.sign >= 0) return multiply(b, a);
  if (a.high.sign <= 0) return negate(multiply(negate(a), b));
  const [below, above] = [intersect(a, NOT_POSITIVE)!, intersect(a, NOT_NEGATIVE)!];
  return hull(multiply(below, b), multiply(above, b));
}

/** The reciprocal of 0 is defined as 0, as in `terms/operations.ts`. */
export function reciprocal(a: Range): Range {
  if (a.high.sign === 0 && a.low.sign === 0) return ONLY_ZERO;
  if (a.high.sign <= 0) return negate(reciprocal(negate(a)));
  if (a.low.sign < 0) return REALS;
  return containsZero(a)
    ? NOT_NEGATIVE
    : range(a.high.inverse(), a.low.inverse(), a.highOpen, a.lowOpen);
}

/** The range of the absolute value. */
export function magnitude(a: Range): Range {
  if (a.low.sign >= 0) return a;
  return a.high.sign <= 0 ? negate(a) : spanning(ONLY_ZERO, hull(a, negate(a)));
}

export function wholePower(a: Range, exponent: number): Range {
  if (exponent === 0) return TRUE;
  const base = exponent % 2 === 0 ? magnitude(a) : a;
  let [low, high] = [base.low, base.high];
  for (let done = 1; done < exponent; done++) {
    [low, high] = [low.times(base.low), high.times(base.high)];
  }
  return range(low, high, base.lowOpen, base.highOpen);
}

export function floor({ low, high, highOpen }: Range): Range {
  return range(low.floor(), highOpen ? high.ceil().minus(ONE) : high.floor());
}
