/** When a reply's value is the reference's. The two are not interchangeable. */

import { attempt, type Budget, spend } from "../limits.js";
import { isReal, ONE, type Scalar, sign, subtract } from "../numbers/scalar.js";
import type { Samples } from "../values/evaluate.js";
import { isAssignment } from "../values/read.js";
import { asRegion, subjects } from "../values/regions.js";
import {
  type End,
  type Equation,
  type Inequality,
  type List,
  type Quantity,
  type Ratio,
  type Value,
} from "../values/value.js";
import { labelConflicts } from "./labels.js";
import { commonFactor, pointwise, proportional, sameQuantity } from "./quantities.js";

export function same(reply: Value, reference: Value, budget: Budget): boolean {
  spend(budget, 1);
  if (reply.kind === reference.kind && sameOfKind(reply, reference, budget)) return true;
  if (isSetOfReals(reply) || isSetOfReals(reference)) return sameRegion(reply, reference, budget);
  if (reply.kind === reference.kind) return false;
  if (reply.kind === "equation") return reply.givesValue && same(reply.right, reference, budget);
  if (reply.kind === "list" && repeats(reply, reference, budget)) return true;
  if (reference.kind === "equation") {
    return reference.label !== "" && same(reply, reference.right, budget);
  }
  return sameAcrossKinds(reply, reference, budget);
}

function sameOfKind<Kind extends Value>(reply: Kind, reference: Kind, budget: Budget): boolean {
  const compare = COMPARISONS[reply.kind] as Comparison<Kind>;
  return compare(reply, reference, budget);
}

type Comparison<Kind> = (reply: Kind, reference: Kind, budget: Budget) => boolean;

const COMPARISONS: { [Kind in Value as Kind["kind"]]: Comparison<Kind> } = {
  quantity: sameQuantity,
  text: (a, b) => a.spelling !== "" && a.spelling === b.spelling,
  infinite: (a, b) => a.sign === b.sign,
  ratio: sameRatio,
  tuple: (a, b, budget) => a.brackets === b.brackets && inOrder(a.items, b.items, budget),
  matrix: (a, b, budget) => a.columns === b.columns && inOrder(a.items, b.items, budget),
  list: sameList,
  region: sameRegion,
  equation: sameEquation,
  inequality: sameInequality,
};

function sameAcrossKinds(reply: Value, reference: Value, budget: Budget): boolean {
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
  return a !== undefined && b !== undefined && inOrder(a, b, budget);
}

/** The entries of a point, a row, a column, `x = 1, y = 2` or `1, 2`. */
function coordinates(value: Value): readonly Value[] | undefined {
  if (value.kind === "tuple" && value.brackets === "()") return value.items;
  if (value.kind === "matrix" && [1, value.items.length].includes(value.columns)) {
    return value.items;
  }
  if (value.kind !== "list" || value.joiner !== "and") return undefined;
  if (isAssignment(value)) return inOrderOfNames(value.items);
  return subjects(value).length === 0 ? value.items : undefined;
}

/** Names whose order in a point is a convention. */
const AXES = ["xyz", "abcdef", "pqr", "mn", "uvw", "hk", "rθ", "ρθφ", "αβγ", "123456789"];

/** `y = 2, x = 1` is the point `(1, 2)`. Names with no usual order stay as they were written. */
function inOrderOfNames(items: readonly Value[]): readonly Value[] {
  const labels = items.map((item) => (item.kind === "equation" ? item.label.toLowerCase() : ""));
  const stem = /^._/.exec(labels[0]!)?.[0] ?? "";
  const names = labels.map((label) => (label.startsWith(stem) ? label.slice(stem.length) : label));
  const axes = AXES.find((run) => names.every((name) => name.length === 1 && run.includes(name)));
  if (axes === undefined) return items;
  return [...axes].flatMap((axis) => items.filter((_, index) => names[index] === axis));
}

function inOrder(a: readonly Value[], b: readonly Value[], budget: Budget): boolean {
  return a.length === b.length && a.every((item, index) => same(item, b[index]!, budget));
}

/** A reply may repeat an item, unless the reference does and so counts multiplicity. */
function sameList(reply: List, reference: List, budget: Budget): boolean {
  // Between inequalities, "and" is not "or".
  if (reply.joiner !== reference.joiner && isSetOfReals(reply)) return false;
  const [a, b] = [reply.items, reference.items];
  const conflicts = labelConflicts(b);
  const fits: Fit = (item, other) => same(item, other, budget) && !conflicts(item, other);
  if (a.length <= b.length) return a.length === b.length && inAnyOrder(a, b, fits);
  const matches = a.map((item) => b.filter((other) => fits(item, other)));
  return matches.every((found) => found.length === 1) && new Set(matches.flat()).size === b.length;
}

type Fit = (item: Value, other: Value) => boolean;

function inAnyOrder(a: readonly Value[], b: readonly Value[], fits: Fit): boolean {
  const unmatched = [...b];
  return a.every((item) => {
    const index = unmatched.findIndex((other) => fits(item, other));
    if (index >= 0) unmatched.splice(index, 1);
    return index >= 0;
  });
}

/** `1/2 or 0.5` gives one answer twice, which is not hedging. */
function repeats(reply: List, reference: Value, budget: Budget): boolean {
  return reply.items.every((item) => same(item, reference, budget));
}

function sameEquation(a: Equation, b: Equation, budget: Budget): boolean {
  const named = a.label !== "" && b.label !== "" && mayNameTheSame(a.label, b.label);
  if ((named || same(a.left, b.left, budget)) && same(a.right, b.right, budget)) return true;
  return factorBetween([a.left, a.right], [b.left, b.right], budget) !== undefined;
}

/** `y` may be `f(x)`, and `x` may be `x_1`, but `x` is not `y` and `a_1` is not `a_2`. */
function mayNameTheSame(a: string, b: string): boolean {
  const isVariable = (label: string): boolean => /^[^_](?:_.+)?$/.test(label);
  return a === b || isVariable(a) !== isVariable(b) || a === b[0] || a[0] === b;
}

function sameInequality(a: Inequality, b: Inequality, budget: Budget): boolean {
  if (a.signs.join() !== b.signs.join()) return false;
  if (inOrder(a.sides, b.sides, budget)) return true;
  return a.signs.every((relation, index) => {
    const factor = factorBetween(a.sides.slice(index), b.sides.slice(index), budget);
    return factor !== undefined && isReal(factor) && (relation === "≠" || sign(factor) > 0);
  });
}

/** What one relation's `left - right` is to the other's, if that is constant. */
function factorBetween(
  a: readonly Value[],
  b: readonly Value[],
  budget: Budget,
): Scalar | undefined {
  const [x, y] = [difference(a), difference(b)];
  return x && y && commonFactor(x, y, budget);
}

function difference([left, right]: readonly Value[]): Samples | undefined {
  if (left?.kind !== "quantity" || right?.kind !== "quantity") return undefined;
  if (left.unit.of !== "" || right.unit.of !== "") return undefined;
  return pointwise(left.samples, right.samples, subtract);
}

function isSetOfReals(value: Value): boolean {
  if (value.kind === "list") return value.items.some(isSetOfReals);
  if (value.kind === "equation") return isSetOfReals(value.right);
  return value.kind === "region" || value.kind === "inequality";
}

function sameRegion(reply: Value, reference: Value, budget: Budget): boolean {
  const [ours, theirs] = [subjects(reply)[0], subjects(reference)[0]];
  if (ours && theirs && !mayNameTheSame(ours, theirs)) return false;
  const a = attempt(() => asRegion(reply, budget))?.intervals;
  const b = attempt(() => asRegion(reference, budget))?.intervals;
  if (!a || !b || a.length !== b.length) return false;
  const sameEnd = (x: End, y: End): boolean => x.closed === y.closed && same(x.at, y.at, budget);
  return a.every(({ low, high }, i) => sameEnd(low, b[i]!.low) && sameEnd(high, b[i]!.high));
}

/** Ratios may be scaled. Two times of day may not: `4:30` is not `2:15`. */
function sameRatio(a: Ratio, b: Ratio, budget: Budget): boolean {
  if (inOrder(a.parts, b.parts, budget)) return true;
  if (a.parts.length !== b.parts.length || (isClock(a) && isClock(b))) return false;
  return a.parts.every((part, index) => {
    const parts = [a.parts[0]!, part, b.parts[0]!, b.parts[index]!];
    return proportional(
      parts.map(({ samples }) => samples),
      budget,
    );
  });
}

function isClock({ parts }: Ratio): boolean {
  return /^[012]?\d(?::[0-5]\d)+$/.test(parts.map((part) => part.spelling).join(":"));
}

/** `1:2` is `1/2`, and `4:00` is `4 pm`. */
function isFraction({ parts }: Ratio, quantity: Quantity, budget: Budget): boolean {
  const [top, bottom] = parts;
  if (parts.length !== 2) return false;
  if (bottom!.spelling === "00") {
    return sameQuantity({ ...top!, unit: bottom!.unit }, quantity, budget);
  }
  return proportional([top!.samples, bottom!.samples, quantity.samples, [ONE]], budget);
}
