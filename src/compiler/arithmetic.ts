/** The element-wise ops on numbers and bools, and what they mean. A bool is 0 or 1. */

export const ARITHMETIC = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  // C's `pow`, which differs from JavaScript's on a base of 1 or -1.
  power: (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b),
  // NaN passes through, and of two zeros the first is kept.
  min: (a, b) => (b < a || Number.isNaN(b) ? b : a),
  max: (a, b) => (b > a || Number.isNaN(b) ? b : a),
  negate: (a) => -a,
  abs: Math.abs,
  exp: Math.exp,
  log: Math.log,
  sqrt: Math.sqrt,
  tanh: Math.tanh,
  floor: Math.floor,
  ceil: Math.ceil,
  sin: Math.sin,
  cos: Math.cos,
  /** A bool as a number. */
  number: (a) => a,

  less: (a, b) => Number(a < b),
  atMost: (a, b) => Number(a <= b),
  equal: (a, b) => Number(a === b),
  unequal: (a, b) => Number(a !== b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  not: (a) => 1 - a,
} satisfies Record<string, (a: number, b: number) => number>;

export type Arithmetic = keyof typeof ARITHMETIC;

const CONDITIONS = new Set<Arithmetic>(["less", "atMost", "equal", "unequal", "and", "or", "not"]);

export function resultType(op: Arithmetic): "number" | "bool" {
  return CONDITIONS.has(op) ? "bool" : "number";
}
