/**
 * Evaluates an expression. One with variables is evaluated at fixed points, where each
 * variable has a value that depends only on its name. Two different polynomials of modest degree
 * all but never agree at such points, and there the arithmetic is exact.
 */

import { attempt, type Budget, giveUp, MAX_BITS, spend } from "../limits.js";
import { exp, PI } from "../numbers/exponential.js";
import { OPERATIONS } from "../numbers/operations.js";
import { add, fraction, I, multiply, ONE, type Scalar, weight } from "../numbers/scalar.js";
import type { Expression } from "../syntax/expression.js";
import type { Token } from "../syntax/tokens.js";

/** A value for each point, or nothing where there is none. A constant has a single one. */
export type Samples = readonly (Scalar | undefined)[];

interface Scope {
  readonly budget: Budget;
  readonly point: number;
  readonly midpoint: bigint | undefined;
  usedVariable: boolean;
}

const MODULUS = 1_000_003;

/**
 * A variable's value at each point, from a hash below `MODULUS`. The first is in (0, 1), for
 * inverse sines; the third is whole, for factorials; the last two tell `|x|` from `x`.
 */
const POINTS: readonly ((hash: bigint) => Scalar)[] = [
  (hash) => fraction(100_000n + hash, 1_299_709n),
  (hash) => fraction(200_000n + hash, 104_729n),
  (hash) => fraction(11n + (hash % 97n)),
  (hash) => fraction(-100_000n - hash, 104_729n),
  (hash) => fraction(hash - 500_000n, 15_013n),
];

/**
 * Two opposite points far from 0, which tell `|x + 10|` from `x + 10`, and two more whole ones for
 * factorials. The first of those reverses the variables' order, so that `(n - k)!` has a value.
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
 * An absolute value turns where its argument is 0, which is often at a number in the text. Points
 * halfway between those, and halfway to 0, tell `|(x - 20)(x - 30)|` and `|x^2 - 5x + 6|` from
 * their arguments.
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

/** Whether there is no value at the positive points that are not whole, as for `n!`. */
export function needsWholeNumbers(samples: Samples): boolean {
  return samples[0] === undefined && samples[1] === undefined;
}

/** The points before this one give every variable a positive value. */
export const FIRST_SIGNED_POINT = 3;

/** Gives up on an expression that has a value nowhere. */
export function sample(expression: Expression, budget: Budget): Samples {
  const samples: (Scalar | undefined)[] = [];
  const length = budget.spare ? ALL_POINTS.length + budget.midpoints.length : POINTS.length;
  for (let point = 0; point < length; point++) {
    const payer = point < POINTS.length ? budget : budget.spare!;
    const midpoint =
      point < ALL_POINTS.length ? undefined : budget.midpoints[point - ALL_POINTS.length];
    const scope: Scope = { budget: payer, point, midpoint, usedVariable: false };
    const value = attempt(() => evaluate(expression, scope));
    if (!scope.usedVariable && payer === budget) return [value ?? giveUp()];
    samples.push(value);
  }
  return samples.some((value) => value !== undefined) ? samples : giveUp();
}

function evaluate(expression: Expression, scope: Scope): Scalar {
  switch (expression.kind) {
    case "numeral":
      return paid(numeralValue(expression.text), scope);
    case "name":
      return paid(nameValue(expression.text, scope), scope);
    case "sum":
      return fold(expression.operands, add, scope);
    case "product":
      return fold(expression.operands, multiply, scope);
    case "call": {
      const { cost, apply } = OPERATIONS[expression.name];
      const [a, b] = expression.operands.map((operand) => evaluate(operand, scope));
      spend(scope.budget, cost(a!, b!));
      return paid(apply(a!, b!), scope);
    }
  }
}

function paid(value: Scalar, scope: Scope): Scalar {
  spend(scope.budget, weight(value));
  return value;
}

function fold(
  operands: readonly Expression[],
  combine: (a: Scalar, b: Scalar) => Scalar,
  scope: Scope,
): Scalar {
  const values = operands.map((operand) => evaluate(operand, scope));
  return values.reduce((total, value) => paid(combine(total, value), scope));
}

const NUMERAL_PARTS = /^(\d*)\.?(\d*)(?:\((\d+)\))?(?:[eE]([+-]?\d+))?$/;

/** `12`, `.5`, `1.5e-3` or `0.1(6)`, exactly. */
function numeralValue(text: string): Scalar {
  if (/^\d+$/.test(text)) return fraction(BigInt(text));
  const [, whole = "", decimals = "", repeating, exponent = "0"] = NUMERAL_PARTS.exec(text)!;
  let digits = fraction(BigInt(whole + decimals));
  if (repeating !== undefined) {
    digits = add(digits, fraction(BigInt(repeating), BigInt("9".repeat(repeating.length))));
  }
  const tens = Number(exponent) - decimals.length;
  if (tens === 0) return digits;
  if (Math.abs(tens) * 3 > MAX_BITS) giveUp();
  const scale = 10n ** BigInt(Math.abs(tens));
  return multiply(digits, tens > 0 ? fraction(scale) : fraction(1n, scale));
}

function nameValue(name: string, scope: Scope): Scalar {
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

/** Cubing keeps the values of `a`, `b` and `c` from lying on a line. No product passes 2^53. */
function hashName(name: string, seed: number): number {
  let hash = 7919 * (seed + 1);
  for (let index = 0; index < name.length; index++) {
    const mixed = (hash + 65_537 * name.charCodeAt(index)) % MODULUS;
    hash = (((mixed * mixed) % MODULUS) * mixed) % MODULUS;
  }
  return hash;
}
