/** Bounds by interval arithmetic: never too tight, and often too wide. */

import type { Interval } from "../parser/syntax.js";
import { significant } from "../parser/wording.js";
import type { Arithmetic } from "./arithmetic.js";
import { reachable } from "./dag.js";
import type { Node, Reducer, Summary } from "./graph.js";
import { TEXT_FUNCTIONS, type Signature } from "./text-functions.js";

export const UNBOUNDED: Interval = { low: -Infinity, high: Infinity };
const NATURAL: Interval = { low: 0, high: Infinity };
const UNIT: Interval = { low: 0, high: 1 };

export const SUMMARY_RANGES: Readonly<Record<Summary, Interval>> = {
  entropy: NATURAL,
  top1: UNIT,
  top2: UNIT,
  choices: { low: 1, high: Infinity },
};

export function within(value: number, { low, high }: Interval): boolean {
  return value >= low && value <= high;
}

export function showInterval({ low, high }: Interval): string {
  return `[${low}, ${high}]`.replaceAll("Infinity", "inf");
}

/** One that was worked out, to six digits. */
export function showBounds({ low, high }: Interval): string {
  const round = (end: number): number => Number(significant(end, 6));
  return showInterval({ low: round(low), high: round(high) });
}

/** What the bounds of a recipe's leaves come from. */
export interface Leaves {
  readonly inputs: ReadonlyMap<string, { readonly range: Interval }>;
  /** One that is left out may be anything. */
  readonly params: ReadonlyMap<string, number>;
}

export function rangeOf(root: Node, leaves: Leaves, known = new Map<Node, Interval>()): Interval {
  for (const node of reachable([root], (found) => known.has(found))) {
    if (!known.has(node)) known.set(node, node.type === "bool" ? UNIT : bound(node, leaves, known));
  }
  return known.get(root)!;
}

function bound(node: Node, leaves: Leaves, known: Map<Node, Interval>): Interval {
  const operands = node.operands.map((operand) => known.get(operand));
  const [first = UNBOUNDED, second = UNBOUNDED, third = UNBOUNDED] = operands;
  switch (node.op) {
    case "constant":
      return hull(Number(node.value));
    case "param":
      return hull(leaves.params.get(node.name) ?? NaN);
    case "input":
      return leaves.inputs.get(node.name)!.range;
    case "summary":
      return SUMMARY_RANGES[node.part];
    case "size":
      return node.of === "episode" ? { low: 1, high: Infinity } : NATURAL;
    case "trainStep":
    case "tokens":
    case "index":
      return NATURAL;
    case "arithmetic":
      return boundArithmetic(node.name, first, second);
    case "grade":
    case "primitive":
    case "repeat":
      return first;
    case "select":
      return union(second, third);
    case "default":
    case "previous":
    case "next":
      return union(first, second);
    case "text":
      return (TEXT_FUNCTIONS[node.name] as Signature).range ?? UNBOUNDED;
    case "reduce":
    case "partition":
      return reduced(node.reducer, first);
    case "overList":
      return reduced(node.reducer, rangeOf(node.value, leaves, known));
    case "running_sum":
      return reduced("sum", first);
    case "discounted":
      return second.low >= 0 ? reduced("sum", first) : UNBOUNDED;
    default:
      return UNBOUNDED;
  }
}

export function boundArithmetic(name: Arithmetic, a: Interval, b: Interval): Interval {
  return ARITHMETIC_RANGES[name]?.(a, b) ?? UNBOUNDED;
}

function hull(...values: number[]): Interval {
  if (values.some(Number.isNaN)) return UNBOUNDED;
  return { low: Math.min(...values), high: Math.max(...values) };
}

function union(a: Interval, b: Interval): Interval {
  return hull(a.low, a.high, b.low, b.high);
}

function reduced(reducer: Reducer | "rank", { low, high }: Interval): Interval {
  if (reducer === "count" || reducer === "rank") return NATURAL;
  if (reducer === "sum") return hull(low < 0 ? -Infinity : 0, high > 0 ? Infinity : 0);
  if (reducer === "std") return hull(0, (high - low) / Math.SQRT2);
  // With no elements the result is 0.
  return hull(0, low, high);
}

type Rule = (a: Interval, b: Interval) => Interval;

function monotone(apply: (value: number) => number): (a: Interval) => Interval {
  return ({ low, high }) => hull(apply(low), apply(high));
}

function corners(apply: (a: number, b: number) => number): Rule {
  return (a, b) => hull(...[a.low, a.high].flatMap((x) => [apply(x, b.low), apply(x, b.high)]));
}

const product = corners((a, b) => (a === 0 || b === 0 ? 0 : a * b));

function magnitude(a: Interval): Interval {
  return hull(Math.abs(a.low), Math.abs(a.high), ...(within(0, a) ? [0] : []));
}

function power(base: Interval, exponent: Interval): Interval {
  const whole = exponent.low === exponent.high && Number.isInteger(exponent.low);
  if (whole && exponent.low % 2 === 0) return corners(Math.pow)(magnitude(base), exponent);
  const steady = base.low >= 0 || (whole && exponent.low > 0);
  return steady ? corners(Math.pow)(base, exponent) : UNBOUNDED;
}

const ARITHMETIC_RANGES: Partial<Record<Arithmetic, Rule>> = {
  add: (a, b) => hull(a.low + b.low, a.high + b.high),
  subtract: (a, b) => hull(a.low - b.high, a.high - b.low),
  multiply: product,
  divide: (a, b) => {
    if (within(0, b)) return UNBOUNDED;
    return corners((x, y) => (Number.isFinite(y) ? x / y : 0))(a, b);
  },
  power,
  min: corners(Math.min),
  max: corners(Math.max),
  negate: monotone((value) => -value),
  abs: magnitude,
  exp: monotone(Math.exp),
  log: monotone((value) => Math.log(Math.max(value, 0))),
  sqrt: monotone((value) => Math.sqrt(Math.max(value, 0))),
  tanh: monotone(Math.tanh),
  floor: monotone(Math.floor),
  ceil: monotone(Math.ceil),
  sin: () => hull(-1, 1),
  cos: () => hull(-1, 1),
  number: (a) => a,
};
