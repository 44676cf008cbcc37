/**
 * `exp`, `log` and `tanh` on two f64 lanes, inlined in the loop that needs them. Each is within 4
 * ulp of the function in `Math`, and has the same special values.
 */

import type { Routine } from "./encode.js";
import { f64x2, i32, i64x2, v128, type Code } from "./instructions.js";

const { add, sub, mul, div } = f64x2;

/**
 * ln 2 in two parts (Cody-Waite). The first has few bits, so its product with an exponent is exact.
 */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

/**
 * Adding this to a small integer in a double leaves the integer in the low bits of the mantissa.
 */
export const SHIFTER = 2 ** 52;
const BIAS = 1023;

/** Evaluates a polynomial by Horner's rule. The constant coefficient comes first. */
function polynomial(routine: Routine, x: Code, coefficients: readonly number[]): Code {
  const terms: Code[] = coefficients.map((coefficient) => routine.splat(coefficient));
  return terms.reduceRight((sum, term) => add(mul(sum, x), term));
}

function powerOfTwo(routine: Routine, exponent: Code): Code {
  return i64x2.shl(add(exponent, routine.splat(SHIFTER + BIAS)), i32.const(52));
}

function factorial(n: number): number {
  return n === 0 ? 1 : n * factorial(n - 1);
}

/**
 * Range reduction: splits e^x into 2^n * (1 + rest), with a Taylor series of degree 13 on |r| <= ln
 * 2 / 2.
 */
function reduceExponent(routine: Routine, x: Code): [n: Code, rest: Code] {
  const n = routine.let("v128", f64x2.nearest(mul(x, routine.splat(Math.LOG2E))));
  const coarse = sub(x, mul(n, routine.splat(LN2_HIGH)));
  const r = routine.let("v128", sub(coarse, mul(n, routine.splat(LN2_LOW))));
  const series = Array.from({ length: 12 }, (_, power) => 1 / factorial(power + 2));
  return [n, routine.let("v128", add(r, mul(mul(r, r), polynomial(routine, r, series))))];
}

export function exp(routine: Routine, x: Code): Code {
  const bounded = f64x2.pmin(f64x2.pmax(x, routine.splat(-746)), routine.splat(710));
  const [n, rest] = reduceExponent(routine, routine.let("v128", bounded));
  // 2^n itself may be out of range, so it is applied in two halves.
  const half = routine.let("v128", f64x2.floor(mul(n, routine.splat(0.5))));
  const scaled = mul(add(rest, routine.splat(1)), powerOfTwo(routine, half));
  return mul(scaled, powerOfTwo(routine, sub(n, half)));
}

/** tanh |x| = u / (u + 2) with u = e^(2|x|) - 1, which keeps its accuracy near 0. */
export function tanh(routine: Routine, x: Code): Code {
  const doubled = mul(f64x2.pmin(f64x2.abs(x), routine.splat(20)), routine.splat(2));
  const [n, rest] = reduceExponent(routine, routine.let("v128", doubled));
  const scale = routine.let("v128", powerOfTwo(routine, n));
  const u = routine.let("v128", add(mul(scale, rest), sub(scale, routine.splat(1))));
  return v128.or(div(u, add(u, routine.splat(2))), v128.and(x, routine.splat(-0)));
}

/**
 * Splits x into 2^k * (1 + f) with 1 + f in [√½, √2), so that nothing cancels just below 1. Then
 * ln(1 + f) = 2 atanh(s) with s = f / (2 + f), by its series to degree 21.
 */
export function log(routine: Routine, x: Code): Code {
  const number = (value: number): Code => routine.splat(value);
  const bits = (value: bigint): Code => routine.vector(BigInt64Array.of(value, value));
  const bitsOf = (value: number): bigint => new BigInt64Array(Float64Array.of(value).buffer)[0]!;
  const local = (value: Code): Code => routine.let("v128", value);

  const subnormal = local(f64x2.less(x, number(2 ** -1022)));
  const normal = v128.select(mul(x, number(2 ** 54)), x, subnormal);
  const moved = local(i64x2.add(normal, bits(bitsOf(1) - bitsOf(Math.SQRT1_2))));
  const exponent = sub(
    v128.or(i64x2.shr(moved, i32.const(52)), number(SHIFTER)),
    number(SHIFTER + BIAS),
  );
  const k = local(sub(exponent, v128.and(subnormal, number(54))));
  const f = local(
    sub(i64x2.add(v128.and(moved, bits(2n ** 52n - 1n)), number(Math.SQRT1_2)), number(1)),
  );

  const s = local(div(f, add(f, number(2))));
  const z = local(mul(s, s));
  const series = Array.from({ length: 10 }, (_, power) => 2 / (2 * power + 3));
  const correction = mul(s, sub(f, mul(z, polynomial(routine, z, series))));
  const result = add(mul(k, number(LN2_HIGH)), sub(f, sub(correction, mul(k, number(LN2_LOW)))));

  // The square root has the right value at infinity, below zero and at NaN.
  const special = v128.select(number(-Infinity), f64x2.sqrt(x), f64x2.equal(x, number(0)));
  const ordinary = v128.and(f64x2.less(number(0), x), f64x2.less(x, number(Infinity)));
  return v128.select(result, special, ordinary);
}
