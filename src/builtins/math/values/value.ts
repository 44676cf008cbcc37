/** The values that an answer can have, such as a quantity, a list, a region or an equation. */

import type { Samples } from "./evaluate.js";

export type MathValue =
  Quantity | Text | Infinite | Ratio | Tuple | Matrix | List | Region | Equation | Inequality;

/** A number, or an expression in variables. */
export interface Quantity {
  readonly kind: "quantity";
  readonly samples: Samples;
  readonly spelling: string;
  /** Whether a percent sign follows. The samples are those of the number before it. */
  readonly percent: boolean;
  readonly unit: Unit;
  /** The words that say what the quantity counts, as in `7 ducks` and `ducks: 7`. */
  readonly labels: readonly string[];
  /** The rounding that came with the value, as in `70/9 ≈ 7.78`. Either of the two may match. */
  readonly rounded?: Quantity;
}

/**
 * A unit and its divisor. Each is a canonical name such as `cm^2`, `%` or `base 5`, or "" if it is
 * absent or unknown.
 */
export interface Unit {
  readonly of: string;
  readonly per: string;
}

/** Words, or notation without a value. Text equals only text with the same spelling. */
export interface Text {
  readonly kind: "text";
  readonly spelling: string;
}

export interface Infinite {
  readonly kind: "infinite";
  readonly sign: number;
}

/** `1:2:3`, or a time of day. */
export interface Ratio {
  readonly kind: "ratio";
  readonly parts: readonly Quantity[];
}

/** A point, a vector or an interval: `(1, 2)` is whichever the other side needs. */
export interface Tuple {
  readonly kind: "tuple";
  readonly brackets: string;
  readonly items: readonly MathValue[];
}

export interface Matrix {
  readonly kind: "matrix";
  readonly columns: number;
  readonly items: readonly MathValue[];
}

/** Two or more answers in any order. */
export interface List {
  readonly kind: "list";
  /** `and` also stands for a comma, `or` also for a sign ±, and `set` for braces. */
  readonly joiner: "and" | "or" | "set";
  readonly items: readonly MathValue[];
}

/** A set of real numbers, as intervals that ascend and do not touch. */
export interface Region {
  readonly kind: "region";
  readonly intervals: readonly Interval[];
}

export interface Interval {
  readonly low: IntervalEnd;
  readonly high: IntervalEnd;
}

export interface IntervalEnd {
  readonly at: Quantity | Infinite;
  readonly closed: boolean;
}

/** `a = b` or `a ∈ b`. A longer chain keeps only its first and last sides. */
export interface Equation {
  readonly kind: "equation";
  readonly left: MathValue;
  readonly right: MathValue;
  /** The left side's spelling if it only names the answer, as `x` and `f(2)` do, or "". */
  readonly label: string;
  /** Whether the right side answers a problem that asks for the left, as in `m + n = 7`. */
  readonly givesValue: boolean;
}

/** `sides[0] signs[0] sides[1] …`, reversed if need be so that every sign is `<`, `≤` or `≠`. */
export interface Inequality {
  readonly kind: "inequality";
  readonly sides: readonly MathValue[];
  readonly signs: readonly string[];
  /** The index of the side that the others bound, as `x` in `0 < x ≤ 1`, or -1. */
  readonly subject: number;
}

export function isConstant(value: MathValue): boolean {
  return value.kind === "infinite" || (value.kind === "quantity" && value.samples.length === 1);
}
