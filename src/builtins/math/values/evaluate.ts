/**
 * Evaluates an expression at sample points, as in polynomial identity testing. At each point, a
 * variable's value is a hash of its name. Two different polynomials of modest degree almost never
 * agree at such points, and the arithmetic on them is exact.
 */

import { attempt, type Budget, giveUp, MAX_SCALAR_BITS, spend } from "../limits.js";
import { exp, PI } from "../numbers/exponential.js";
import { OPERATIONS } from "../numbers/operations.js";
import { add, fraction, I, multiply, ONE, type Scalar, arithmeticCost } from "../numbers/scalar.js";
import type { Expression } from "../syntax/expression.js";
import type { Token } from "../syntax/tokens.js";

/** An expression's value at each sample point where it has one. A constant has a single sample. */
export type Samples = readonly (Scalar | undefined)[];

interface PointContext {
  readonly budget: Budget;
  readonly point: number;
  readonly midpoint: bigint | undefined;
  usedVariable: boolean;
}

const MODULUS = 1_000_003;

/**
 * Each sample point maps a variable's hash to its value. The first point is in (0, 1), for inverse
 * sines. The third is an integer, for factorials. The last two may be negative, to tell `|x|` from
 * `x`.
 */
const POINTS: readonly ((hash: bigint) => Scalar)[] = [
  (hash) => fraction(100_000n + hash, 1_299_709n),
  (hash) => fraction(200_000n + hash, 104_729n),
  (hash) => fraction(11n + (hash % 97n)),
  (hash) => fraction(-100_000n - hash, 104_729n),
  (hash) => fraction(hash - 500_000n, 15_013n),
];

/**
 * The extra points. Two are opposite and far from 0, to tell `|x + 10|` from `x + 10`. Two more are
 * integers, for factorials. The first of those reverses the variables' order, so that `(n - k)!`
 * has a value.
 */
const EXTRA_POINTS: typeof POINTS = [
  (hash) => fraction(1009n * (100_000n + hash), 7n),
  (hash) => fraction(-1009n * (100_000n + hash), 7n),
  (hash) => fraction(108n - (hash % 97n)),
  (hash) => fraction(11n + (hash % 89n)),
];

const ALL_POINTS = [...POINTS, ...EXTRA_POINTS];

/** The seed of each point's hashes. A point that mirrors another shares its seed. */
const SEEDS = [0, 1, 2, 3, 4, 5, 5, 2, 6];

const NEED_EXTRA_POINTS: ReadonlySet<string> = new Set(["|", "abs", "sqrt", "!", "\\binom"]);

export function needsExtraPoints(token: Token): boolean {
  return NEED_EXTRA_POINTS.has(token.text);
}

const MAX_NUMBERS_FOR_MIDPOINTS = 3;

/**
 * Sample points for absolute values, each times two. The argument of an absolute value often
 * changes sign at a number in the text. Points halfway between those numbers, and halfway to 0,
 * tell `|(x - 20)(x - 30)|` and `|x^2 - 5x + 6|` from their arguments.
 */
export function midpointsOf(tokens: readonly Token[]): bigint[] {
  if (!tokens.some(({ text }) => text === "|" || text === "abs")) return [];
  const wholes = tokens
    .filter(({ text }) => /^\d{1,9}$/.test(text))
    .map(({ text }) => Number(text));
  const largest = [...new Set([0, ...wholes])]
    .sort((a, b) => b - a)
    .slice(0, MAX_NUMBERS_FOR_MIDPOINTS + 1);
  const sums = largest
    .slice(1)
    .flatMap((whole, index) => [largest[index]!, whole + largest[index]!]);
  return [...new Set(sums)].flatMap((sum) => [BigInt(sum), BigInt(-sum)]);
}

/** Whether an expression has no value at the fractional positive points, as for `n!`. */
export function needsWholeNumbers(samples: Samples): boolean {
  return samples[0] === undefined && samples[1] === undefined;
}

/** The points before this one give every variable a positive value. */
export const FIRST_SIGNED_POINT = 3;

/** Evaluates an expression at each sample point. Gives up if it has a value at none. */
export function sampleExpression(expression: Expression, budget: Budget): Samples {
  const samples: (Scalar | undefined)[] = [];
  const length = budget.extraPointBudget
    ? ALL_POINTS.length + budget.midpoints.length
    : POINTS.length;
  for (let point = 0; point < length; point++) {
    const payer = point < POINTS.length ? budget : budget.extraPointBudget!;
    const midpoint =
      point < ALL_POINTS.length ? undefined : budget.midpoints[point - ALL_POINTS.length];
    const scope: PointContext = { budget: payer, point, midpoint, usedVariable: false };
    const value = attempt(() => evaluate(expression, scope));
    if (!scope.usedVariable && payer === budget) return [value ?? giveUp()];
    samples.push(value);
  }
  return samples.some((value) => value !== undefined) ? samples : giveUp();
}

function evaluate(expression: Expression, scope: PointContext): Scalar {
  switch (expression.kind) {
    case "numeral":
      return charged(numeralValue(expression.text), scope);
    case "name":
      return charged(nameValue(expression.text, scope), scope);
    case "sum":
      return fold(expression.operands, add, scope);
    case "product":
      return fold(expression.operands, multiply, scope);
    case "call": {
      const { cost, apply } = OPERATIONS[expression.name];
      const [a, b] = expression.operands.map((operand) => evaluate(operand, scope));
      spend(scope.budget, cost(a!, b!));
      return charged(apply(a!, b!), scope);
    }
  }
}

function charged(value: Scalar, scope: PointContext): Scalar {
  spend(scope.budget, arithmeticCost(value));
  return value;
}

function fold(
  operands: readonly Expression[],
  combine: (a: Scalar, b: Scalar) => Scalar,
  scope: PointContext,
): Scalar {
  const values = operands.map((operand) => evaluate(operand, scope));
  return values.reduce((total, value) => charged(combine(total, value), scope));
}

const NUMERAL_PARTS = /^(\d*)\.?(\d*)(?:\((\d+)\))?(?:[eE]([+-]?\d+))?$/;

/** The exact value of a numeral such as `12`, `.5`, `1.5e-3` or `0.1(6)`. */
function numeralValue(text: string): Scalar {
  if (/^\d+$/.test(text)) return fraction(BigInt(text));
  const [, whole = "", decimals = "", repeating, exponent = "0"] = NUMERAL_PARTS.exec(text)!;
  let digits = fraction(BigInt(whole + decimals));
  if (repeating !== undefined) {
    digits = add(digits, fraction(BigInt(repeating), BigInt("9".repeat(repeating.length))));
  }
  const tens = Number(exponent) - decimals.length;
  if (tens === 0) return digits;
  if (Math.abs(tens) * 3 > MAX_SCALAR_BITS) giveUp();
  const scale = 10n ** BigInt(Math.abs(tens));
  return multiply(digits, tens > 0 ? fraction(scale) : fraction(1n, scale));
}

function nameValue(name: string, scope: PointContext): Scalar {
  if (name === "π") return PI;
  if (name === "i") return I;
  if (name === "e") return euler();
  scope.usedVariable = true;
  if (scope.midpoint !== undefined) {
    return fraction(scope.midpoint * 10_000_019n + BigInt(hashName(name, 0)), 20_000_038n);
  }
  return ALL_POINTS[scope.point]!(BigInt(hashName(name, SEEDS[scope.point]!)));
}

let e: Scalar | undefined;

function euler(): Scalar {
  return (e ??= exp(ONE));
}

/**
 * Hashes a variable's name. Cubing keeps the values of `a`, `b` and `c` from lying on a line. No
 * product exceeds 2^53, so doubles compute it exactly.
 */
function hashName(name: string, seed: number): number {
  let hash = 7919 * (seed + 1);
  for (let index = 0; index < name.length; index++) {
    const mixed = (hash + 65_537 * name.charCodeAt(index)) % MODULUS;
    hash = (((mixed * mixed) % MODULUS) * mixed) % MODULUS;
  }
  return hash;
}
