/**
 * Reads the structure of an answer by splitting it at its separators. From the loosest to the
 * tightest, they mark lists, relations, set operations, ratios and brackets. Each remaining piece
 * is a quantity or text.
 */

import { type Budget, giveUp, MAX_ANSWER_DEPTH, spend } from "../limits.js";
import {
  type Group,
  containsAny,
  leaves,
  soleGroup,
  spell,
  split,
  type Tree,
  type Trees,
} from "../syntax/trees.js";
import { labelsIn, readQuantity } from "./quantity.js";
import { asRegion, complement, EMPTY, intersection, REALS, union } from "./regions.js";
import { readRelation, RELATIONS } from "./relations.js";
import type { List, Region, MathValue } from "./value.js";
import { eachChoiceOfSigns, withoutFiller } from "./variants.js";

/** The separators of lists, loosest first, so that `x = 1, y = 2 or x = 2, y = 1` is two pairs. */
const SEPARATORS: readonly (readonly [readonly string[], List["joiner"]])[] = [
  [[";"], "and"],
  [["or"], "or"],
  [[",", "and", "\\\\"], "and"],
];

const NAMED_SETS: ReadonlyMap<string, Region> = new Map([
  ["ℝ", REALS],
  ["∅", EMPTY],
]);

export function readAnswer(trees: Trees, budget: Budget): MathValue {
  for (const [separators, joiner] of SEPARATORS) {
    if (!containsAny(trees, separators)) continue;
    const parts = split(trees, separators).filter((part) => part.length > 0);
    const items = parts.map((part) => readAnswer(part, budget));
    return joinAnswers(joiner, items);
  }
  const items = eachChoiceOfSigns(withoutFiller(trees)).map((variant) => readItem(variant, budget));
  return joinAnswers("or", items);
}

/**
 * Builds a list and flattens the lists inside it. Sets, systems of inequalities and points such as
 * `x = 1, y = 2` stay whole.
 */
function joinAnswers(joiner: List["joiner"], parts: readonly MathValue[]): MathValue {
  if (parts.length <= 1) return parts[0] ?? giveUp();
  const isLoose = (part: MathValue): part is List =>
    part.kind === "list" && part.joiner !== "set" && !isAssignment(part) && !isSystem(part);
  const items = parts.flatMap((part) => (isLoose(part) ? part.items : [part]));
  const alternatives = parts.some((part) => isLoose(part) && part.joiner === "or");
  return { kind: "list", joiner: alternatives ? "or" : joiner, items };
}

/** Whether a list gives each of several names a value, and so stands for a point. */
export function isAssignment({ joiner, items }: List): boolean {
  const labels = items.map((item) => (item.kind === "equation" ? item.label : ""));
  return joiner === "and" && !labels.includes("") && new Set(labels).size === items.length;
}

function isSystem({ joiner, items }: List): boolean {
  return joiner === "and" && items.every((item) => item.kind === "inequality");
}

/** Reads one item. All recursion passes through here, so the limit on depth bounds the stack. */
function readItem(trees: Trees, budget: Budget): MathValue {
  spend(budget, 1 + leaves(trees).length);
  if (budget.depth > MAX_ANSWER_DEPTH) giveUp();
  budget.depth++;
  try {
    return readForm(trees, budget);
  } finally {
    budget.depth--;
  }
}

function readForm(trees: Trees, budget: Budget): MathValue {
  if (containsAny(trees, RELATIONS)) {
    return readRelation(trees, (side) => readItem(side, budget), budget);
  }
  if (containsAny(trees, ["∪", "∩", "∖"])) return readSetOperation(trees, budget);
  if (containsAny(trees, [":"])) return readRatio(trees, budget);
  if (trees[0]?.text === "ℝ" && trees[1]?.text === "-") {
    return complement(asRegion(readItem(trees.slice(2), budget), budget));
  }
  const named = trees.length === 1 ? NAMED_SETS.get(trees[0]!.text) : undefined;
  return (
    named ??
    readTransposed(trees, budget) ??
    readMatrix(trees, budget) ??
    readBrackets(trees, budget)
  );
}

function readSetOperation(trees: Trees, budget: Budget): Region {
  const operands = (operator: string): Region[] =>
    split(trees, [operator]).map((part) => asRegion(readItem(part, budget), budget));
  if (containsAny(trees, ["∖"])) {
    const [whole, ...removed] = operands("∖");
    return intersection([whole!, ...removed.map(complement)], budget);
  }
  return containsAny(trees, ["∪"])
    ? union(operands("∪"), budget)
    : intersection(operands("∩"), budget);
}

/** Reads a ratio. After words, as in `Area: 12`, a colon only introduces the answer. */
function readRatio(trees: Trees, budget: Budget): MathValue {
  const colon = trees.findIndex((tree) => tree.text === ":");
  const isCaption = trees.slice(0, colon).every((tree) => tree.kind === "word");
  if (isCaption) {
    const value = readQuantity(trees.slice(colon + 1), budget);
    return value.kind === "quantity" ? { ...value, labels: labelsIn(trees) } : value;
  }
  const parts = split(trees, [":"]).map((part) => readQuantity(part, budget));
  if (parts.every((part) => part.kind === "quantity")) return { kind: "ratio", parts };
  return { kind: "text", spelling: spell(trees) };
}

/** Reads a transpose. `(1, 2)^T` is a column vector. */
function readTransposed(trees: Trees, budget: Budget): MathValue | undefined {
  if (trees.at(-2)?.text !== "^" || trees.at(-3)?.kind !== "group") return undefined;
  if (!["T", "t", "⊤"].includes(spell(trees.slice(-1)))) return undefined;
  const base = readItem(trees.slice(0, -2), budget);
  if (base.kind === "tuple") return { kind: "matrix", columns: 1, items: base.items };
  if (base.kind !== "matrix") return undefined;
  const rows = base.items.length / base.columns;
  const items = base.items.map(
    (_, index) => base.items[(index % rows) * base.columns + Math.floor(index / rows)]!,
  );
  return { kind: "matrix", columns: rows, items };
}

/** Reads a matrix. A factor before the matrix multiplies each entry. */
function readMatrix(trees: Trees, budget: Budget): MathValue | undefined {
  const last = trees.at(-1);
  const body = last?.kind === "group" ? (soleGroup(last.items) ?? last) : undefined;
  if (body?.text !== "\\begin\\end") return undefined;
  const rows = split(body.items, ["\\\\"])
    .filter((row) => row.length > 0)
    .map((row) => split(row, ["&"]));
  const columns = rows[0]?.length ?? giveUp();
  if (rows.some((row) => row.length !== columns)) giveUp();
  const factor = trees.slice(0, -1);
  if (containsAny(factor.slice(1), ["+", "-"])) return undefined;
  const scaled = (entry: Trees): Trees =>
    factor.length === 0 ? entry : [...factor, parenthesized(entry)];
  const items = rows.flat().map((entry) => readItem(scaled(entry), budget));
  return { kind: "matrix", columns, items };
}

function parenthesized(items: Trees): Tree {
  return { kind: "group", text: "()", items };
}

function readBrackets(trees: Trees, budget: Budget): MathValue {
  const group = soleGroup(trees);
  if (group === undefined || containsAny(group.items, ["\\over", "\\choose"])) {
    return readQuantity(trees, budget);
  }
  if (group.text === "\\{\\}") return readSet(group, budget);
  const parts = split(group.items, [",", ";"]);
  if (group.text === "{}" || (parts.length === 1 && ["()", "[]"].includes(group.text))) {
    return readAnswer(group.items, budget);
  }
  if (parts.length === 1) return readQuantity(trees, budget);
  const items = parts.map((part) => readItem(part, budget));
  const vector = group.text === "⟨⟩" || (group.text === "[]" && items.length > 2);
  return { kind: "tuple", brackets: vector ? "()" : group.text, items };
}

/** Reads a set, such as `\{1, 2\}` or `\{x | x > 1\}`. */
function readSet({ items }: Group, budget: Budget): MathValue {
  if (items.length === 0) return EMPTY;
  const bar = items.findIndex((tree) => tree.text === "|" || tree.text === ":");
  const condition = items.slice(bar + 1);
  if (
    bar > 0 &&
    containsAny(condition, RELATIONS) &&
    /^[a-z](?:∈ℝ)?$/.test(spell(items.slice(0, bar)))
  ) {
    return readAnswer(condition, budget);
  }
  const members = readAnswer(items, budget);
  return members.kind === "list" ? { ...members, joiner: "set" } : members;
}
