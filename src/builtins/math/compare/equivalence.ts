/**
 * Decides whether a reply's value is equivalent to the reference's. The relation is not symmetric:
 * the reply `m + n = 7` matches the reference `7`, but the reverse does not hold.
 */

import { attempt, type Budget, spend } from "../limits.js";
import { isReal, ONE, type Scalar, sign, subtract } from "../numbers/scalar.js";
import type { Samples } from "../values/evaluate.js";
import { isAssignment } from "../values/read.js";
import { asRegion, constrainedNames } from "../values/regions.js";
import {
  type IntervalEnd,
  type Equation,
  type Inequality,
  type List,
  type Quantity,
  type Ratio,
  type MathValue,
} from "../values/value.js";
import { labelConflicts } from "./labels.js";
import { commonFactor, pointwise, proportional, sameQuantity } from "./quantities.js";

export function sameValue(reply: MathValue, reference: MathValue, budget: Budget): boolean {
  spend(budget, 1);
  if (reply.kind === reference.kind && sameOfKind(reply, reference, budget)) return true;
  if (isSetOfReals(reply) || isSetOfReals(reference)) return sameRegion(reply, reference, budget);
  if (reply.kind === reference.kind) return false;
  if (reply.kind === "equation") {
    return reply.givesValue && sameValue(reply.right, reference, budget);
  }
  if (reply.kind === "list" && repeatsAnswer(reply, reference, budget)) return true;
  if (reference.kind === "equation") {
    return reference.label !== "" && sameValue(reply, reference.right, budget);
  }
  return sameAcrossKinds(reply, reference, budget);
}

function sameOfKind<Kind extends MathValue>(reply: Kind, reference: Kind, budget: Budget): boolean {
  const compare = COMPARISONS[reply.kind] as Comparison<Kind>;
  return compare(reply, reference, budget);
}

type Comparison<Kind> = (reply: Kind, reference: Kind, budget: Budget) => boolean;

const COMPARISONS: { [Kind in MathValue as Kind["kind"]]: Comparison<Kind> } = {
  quantity: sameQuantity,
  text: (a, b) => a.spelling !== "" && a.spelling === b.spelling,
  infinite: (a, b) => a.sign === b.sign,
  ratio: sameRatio,
  tuple: (a, b, budget) => a.brackets === b.brackets && sameInOrder(a.items, b.items, budget),
  matrix: (a, b, budget) => a.columns === b.columns && sameInOrder(a.items, b.items, budget),
  list: sameList,
  region: sameRegion,
  equation: sameEquation,
  inequality: sameInequality,
};

function sameAcrossKinds(reply: MathValue, reference: MathValue, budget: Budget): boolean {
  if ("spelling" in reply && "spelling" in reference) return reply.spelling === reference.spelling;
  if (reply.kind === "ratio" && reference.kind === "quantity") {
    return isFraction(reply, reference, budget);
  }
  if (reply.kind === "quantity" && reference.kind === "ratio") {
    return isFraction(reference, reply, budget);
  }
  // The reference `1, 3` lists two answers, which the point or interval `(1, 3)` does not.
  if (reference.kind === "list" && !isAssignment(reference)) return false;
  const [a, b] = [coordinates(reply), coordinates(reference)];
  return a !== undefined && b !== undefined && sameInOrder(a, b, budget);
}

/** The entries of a point, a row, a column, `x = 1, y = 2` or `1, 2`. */
function coordinates(value: MathValue): readonly MathValue[] | undefined {
  if (value.kind === "tuple" && value.brackets === "()") return value.items;
  if (value.kind === "matrix" && [1, value.items.length].includes(value.columns)) {
    return value.items;
  }
  if (value.kind !== "list" || value.joiner !== "and") return undefined;
  if (isAssignment(value)) return inOrderOfNames(value.items);
  return constrainedNames(value).length === 0 ? value.items : undefined;
}

/** Names whose order in a point is a convention. */
const AXES = ["xyz", "abcdef", "pqr", "mn", "uvw", "hk", "rθ", "ρθφ", "αβγ", "123456789"];

/**
 * Orders coordinates by name, so that `y = 2, x = 1` is the point `(1, 2)`. Names with no usual
 * order stay as they were written.
 */
function inOrderOfNames(items: readonly MathValue[]): readonly MathValue[] {
  const labels = items.map((item) => (item.kind === "equation" ? item.label.toLowerCase() : ""));
  const stem = /^._/.exec(labels[0]!)?.[0] ?? "";
  const names = labels.map((label) => (label.startsWith(stem) ? label.slice(stem.length) : label));
  const axes = AXES.find((run) => names.every((name) => name.length === 1 && run.includes(name)));
  if (axes === undefined) return items;
  return [...axes].flatMap((axis) => items.filter((_, index) => names[index] === axis));
}

function sameInOrder(a: readonly MathValue[], b: readonly MathValue[], budget: Budget): boolean {
  return a.length === b.length && a.every((item, index) => sameValue(item, b[index]!, budget));
}

/**
 * Compares lists in any order. A reply may repeat an item, unless the reference repeats one too, in
 * which case the counts must match.
 */
function sameList(reply: List, reference: List, budget: Budget): boolean {
  // Between inequalities, "and" is not "or".
  if (reply.joiner !== reference.joiner && isSetOfReals(reply)) return false;
  const [a, b] = [reply.items, reference.items];
  const conflicts = labelConflicts(b);
  const fits: ItemMatcher = (item, other) =>
    sameValue(item, other, budget) && !conflicts(item, other);
  if (a.length <= b.length) return a.length === b.length && sameInAnyOrder(a, b, fits);
  const matches = a.map((item) => b.filter((other) => fits(item, other)));
  return (
    matches.every((targets) => targets.length === 1) && new Set(matches.flat()).size === b.length
  );
}

type ItemMatcher = (item: MathValue, other: MathValue) => boolean;

function sameInAnyOrder(
  a: readonly MathValue[],
  b: readonly MathValue[],
  fits: ItemMatcher,
): boolean {
  const unmatched = [...b];
  return a.every((item) => {
    const index = unmatched.findIndex((other) => fits(item, other));
    if (index >= 0) unmatched.splice(index, 1);
    return index >= 0;
  });
}

/**
 * Whether every item is the reference. `1/2 or 0.5` gives one answer twice, which is not hedging.
 */
function repeatsAnswer(reply: List, reference: MathValue, budget: Budget): boolean {
  return reply.items.every((item) => sameValue(item, reference, budget));
}

function sameEquation(a: Equation, b: Equation, budget: Budget): boolean {
  const named = a.label !== "" && b.label !== "" && mayNameTheSame(a.label, b.label);
  if ((named || sameValue(a.left, b.left, budget)) && sameValue(a.right, b.right, budget)) {
    return true;
  }
  return factorBetween([a.left, a.right], [b.left, b.right], budget) !== undefined;
}

/**
 * Whether two labels may name the same thing. `y` may be `f(x)`, and `x` may be `x_1`, but `x` is
 * not `y` and `a_1` is not `a_2`.
 */
function mayNameTheSame(a: string, b: string): boolean {
  const isVariable = (label: string): boolean => /^[^_](?:_.+)?$/.test(label);
  return a === b || isVariable(a) !== isVariable(b) || a === b[0] || a[0] === b;
}

function sameInequality(a: Inequality, b: Inequality, budget: Budget): boolean {
  if (a.signs.join() !== b.signs.join()) return false;
  if (sameInOrder(a.sides, b.sides, budget)) return true;
  return a.signs.every((relation, index) => {
    const factor = factorBetween(a.sides.slice(index), b.sides.slice(index), budget);
    return factor !== undefined && isReal(factor) && (relation === "≠" || sign(factor) > 0);
  });
}

/** The ratio of one relation's `left - right` to the other's, if that ratio is constant. */
function factorBetween(
  a: readonly MathValue[],
  b: readonly MathValue[],
  budget: Budget,
): Scalar | undefined {
  const [x, y] = [difference(a), difference(b)];
  return x && y && commonFactor(x, y, budget);
}

function difference([left, right]: readonly MathValue[]): Samples | undefined {
  if (left?.kind !== "quantity" || right?.kind !== "quantity") return undefined;
  if (left.unit.of !== "" || right.unit.of !== "") return undefined;
  return pointwise(left.samples, right.samples, subtract);
}

function isSetOfReals(value: MathValue): boolean {
  if (value.kind === "list") return value.items.some(isSetOfReals);
  if (value.kind === "equation") return isSetOfReals(value.right);
  return value.kind === "region" || value.kind === "inequality";
}

function sameRegion(reply: MathValue, reference: MathValue, budget: Budget): boolean {
  const [replyName, referenceName] = [constrainedNames(reply)[0], constrainedNames(reference)[0]];
  if (replyName && referenceName && !mayNameTheSame(replyName, referenceName)) return false;
  const a = attempt(() => asRegion(reply, budget))?.intervals;
  const b = attempt(() => asRegion(reference, budget))?.intervals;
  if (!a || !b || a.length !== b.length) return false;
  const sameEnd = (x: IntervalEnd, y: IntervalEnd): boolean =>
    x.closed === y.closed && sameValue(x.at, y.at, budget);
  return a.every(({ low, high }, i) => sameEnd(low, b[i]!.low) && sameEnd(high, b[i]!.high));
}

/** Ratios may be scaled. Two times of day may not: `4:30` is not `2:15`. */
function sameRatio(a: Ratio, b: Ratio, budget: Budget): boolean {
  if (sameInOrder(a.parts, b.parts, budget)) return true;
  if (a.parts.length !== b.parts.length || (isTimeOfDay(a) && isTimeOfDay(b))) return false;
  return a.parts.every((part, index) => {
    const parts = [a.parts[0]!, part, b.parts[0]!, b.parts[index]!];
    return proportional(
      parts.map(({ samples }) => samples),
      budget,
    );
  });
}

function isTimeOfDay({ parts }: Ratio): boolean {
  return /^[012]?\d(?::[0-5]\d)+$/.test(parts.map((part) => part.spelling).join(":"));
}

/** Whether a ratio equals a quantity: `1:2` is `1/2`, and `4:00` is `4 pm`. */
function isFraction({ parts }: Ratio, quantity: Quantity, budget: Budget): boolean {
  const [top, bottom] = parts;
  if (parts.length !== 2) return false;
  if (bottom!.spelling === "00") {
    return sameQuantity({ ...top!, unit: bottom!.unit }, quantity, budget);
  }
  return proportional([top!.samples, bottom!.samples, quantity.samples, [ONE]], budget);
}
