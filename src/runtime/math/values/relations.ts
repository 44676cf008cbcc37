/** Reads equations and inequalities, and tells a name for the answer from a real left side. */

import { holds, leaves, spell, split, type Tree, type Trees } from "../syntax/trees.js";
import { type Inequality, isConstant, type Value } from "./value.js";

type ReadSide = (trees: Trees) => Value;

const EQUALITIES = ["=", "≈", "∈"];
const INEQUALITIES = ["<", "≤", ">", "≥", "≠"];

const TURNED: ReadonlyMap<string, string> = new Map([
  [">", "<"],
  ["≥", "≤"],
]);

export const RELATIONS = [...EQUALITIES, ...INEQUALITIES];

export function readRelation(trees: Trees, read: ReadSide): Value {
  const signs = trees.map((tree) => tree.text).filter((text) => RELATIONS.includes(text));
  const sides = split(trees, RELATIONS);
  if (signs.every((sign) => EQUALITIES.includes(sign))) return readEquation(sides, signs, read);
  const turned = signs.map((sign) => TURNED.get(sign) ?? "");
  if (!turned.includes("")) return readInequality(sides.toReversed(), turned.toReversed(), read);
  if (signs.every((sign) => sign === "<" || sign === "≤") || signs.join("") === "≠") {
    return readInequality(sides, signs, read);
  }
  return { kind: "text", spelling: spell(trees) };
}

/** In `x = 1/3 ≈ 0.33` the exact value is the answer. In `x ≈ 0.33` there is no other. */
function readEquation(sides: readonly Trees[], signs: readonly string[], read: ReadSide): Value {
  const first = sides[0]!;
  const rounding = signs.indexOf("≈", isLabel(first) || first.length === 0 ? 1 : 0);
  const last = sides[rounding < 0 ? signs.length : rounding]!;
  if (first.length === 0 || first === last) return read(last);
  const [left, right] = [read(first), read(last)];
  if (isLabel(first)) return { kind: "equation", left, right, label: spell(first) };
  if (!isConstant(left)) return { kind: "equation", left, right, label: "" };
  if (right.kind !== "quantity" || isConstant(right)) return right;
  return { kind: "equation", left: right, right: left, label: isLabel(last) ? spell(last) : "" };
}

function readInequality(parts: Trees[], signs: string[], read: ReadSide): Inequality {
  const sides = parts.map(read);
  const unknowns = sides.filter((side) => !isConstant(side));
  const index = sides.length === 3 ? 1 : sides.indexOf(unknowns[0]!);
  const alone = unknowns.length === 1 && sides.length <= 3 && sides[index] === unknowns[0];
  const bounded = alone && isLabel(parts[index]!) && !holds(parts[index]!, ["|"]);
  return { kind: "inequality", sides, signs, subject: bounded ? index : -1 };
}

/** Whether this only names something: `x`, `a_1`, `f^{-1}(2)`, `(p, q)`, `\angle A`, `AB:CD`. */
export function isLabel(trees: Trees): boolean {
  const named = leaves(trees).some((token) => token.kind === "letter" || token.kind === "word");
  return named && hasNoArithmetic(trees);
}

function hasNoArithmetic(trees: Trees): boolean {
  return trees.every((tree, index) => {
    if (qualifiesName(tree, trees[index - 1])) return true;
    if (tree.kind === "group") return hasNoArithmetic(tree.items);
    return tree.kind !== "numeral" && tree.text !== "+" && tree.text !== "-";
  });
}

/** A subscript, a mark of an inverse, or the argument of a function. */
function qualifiesName(tree: Tree, previous: Tree | undefined): boolean {
  if (previous?.text === "_") return true;
  if (previous?.text === "^") return spell([tree]) === "{-1}";
  return tree.text === "()" && previous !== undefined && previous.kind !== "symbol";
}
