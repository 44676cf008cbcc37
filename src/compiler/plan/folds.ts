/** Expands each reduction into folds and element-wise arithmetic. */

import type { AggregateName } from "../../builtins/reductions.js";
import type { Level } from "../../parser/syntax.js";
import { isArithmetic, isConstant, type Fold, type PlanNode, type PlanBuilder } from "./nodes.js";
import { windowOf } from "./windows.js";

export type Foldable = Exclude<AggregateName, "median">;

/**
 * The elements that a reduction reads: those at `level` for which `where` is true, in each `per`.
 */
export interface Selection {
  readonly level: Level;
  readonly per: Level;
  readonly where: PlanNode;
  /** Whether the elements are known to be small enough that no sum of them overflows. */
  readonly isModest?: boolean;
}

export function spellOut(
  values: PlanBuilder,
  reducer: Foldable,
  x: PlanNode,
  selection: Selection,
): PlanNode {
  return RULES[reducer](new Folder(values, selection), x, values);
}

/** The rounding error of a mean, to be added back to it. It is undefined on f64 and for bools. */
export function restOfMean(
  values: PlanBuilder,
  x: PlanNode,
  selection: Selection,
): PlanNode | undefined {
  return rest(new Folder(values, selection), x, values);
}

/** Builds folds over one selection of elements. */
class Folder {
  private readonly window: readonly [PlanNode, PlanNode] | undefined;

  constructor(
    private readonly values: PlanBuilder,
    private readonly selection: Selection,
  ) {
    const { level, per, where } = selection;
    const mayHaveWindow = values.machine.hasWindows && level === "step" && per === "episode";
    this.window = mayHaveWindow ? windowOf(values, where) : undefined;
  }

  fold(fold: Fold, x: PlanNode): PlanNode {
    const { values, window } = this;
    const { level, per, where } = this.selection;
    const over = (unit: Level, ...operands: PlanNode[]): PlanNode =>
      values.add({ op: "fold", fold }, operands, "number", unit);

    if (window) return over(per, values.at(level, x), ...window);
    const kept = values.at(level, values.select(where, x, fold === "sum" ? 0 : NaN));
    // A fold over the batch takes two stages, so that the groups can be folded in parallel.
    return per === "batch" && level !== "group" ? over(per, over("group", kept)) : over(per, kept);
  }

  count(): PlanNode {
    const { values, window } = this;
    const { level, per, where } = this.selection;
    if (window) return values.apply("max", values.apply("subtract", window[1], window[0]), 0);
    if (isConstant(where, 1)) return values.add({ op: "size", of: level }, [], "number", per);
    return this.fold("sum", values.constant(1));
  }

  /** Whether there is at least one element, and all elements are equal. */
  allEqual(x: PlanNode): PlanNode {
    const { values } = this;
    const ends = values.apply("equal", this.fold("low", x), this.fold("high", x));
    return values.apply("and", ends, values.isNumber(this.fold("sum", x)));
  }

  /**
   * Corrects `quotient`, the sum over the count, so that the mean of equal elements is exactly
   * their value.
   *
   * Within a window this avoids the `low` and `high` folds: a quotient that lies within the sum's
   * rounding error of one sampled element is replaced by that element.
   */
  settle(quotient: PlanNode, x: PlanNode): PlanNode {
    const { values } = this;
    // Adding 0 turns -0 into 0, as a sum would.
    const exact = (fold: Fold): PlanNode => values.apply("add", this.fold(fold, x), 0);
    if (!this.window || !this.selection.isModest) {
      return values.select(this.allEqual(x), exact("low"), quotient);
    }
    const sample = exact("sample");
    const gap = values.apply("abs", values.apply("subtract", quotient, sample));
    const share = values.apply("multiply", this.count(), Number.EPSILON);
    const error = values.apply("multiply", share, values.apply("abs", sample));
    return values.select(values.apply("atMost", gap, error), sample, quotient);
  }

  /** The first (`low`) or last (`high`) element. */
  end(side: "low" | "high", x: PlanNode): PlanNode {
    const { values } = this;
    const { level, per, where } = this.selection;
    const index = values.add({ op: "index", within: per }, [], "number", level);
    const edge = side === "low" ? values.constant(0) : values.apply("subtract", this.count(), 1);
    const place = isConstant(where, 1) ? edge : this.fold(side, index);
    const there = { level, per, where: values.apply("equal", index, place) };
    const found = spellOut(values, "sum", values.asNumber(x), there);
    return x.kind === "bool" ? values.asBool(found) : found;
  }
}

type Rule = (folder: Folder, x: PlanNode, values: PlanBuilder) => PlanNode;

const mean: Rule = (folder, x, values) => {
  const count = values.apply("max", folder.count(), 1);
  const quotient = values.apply("divide", folder.fold("sum", x), count);
  // A sum of bools is exact.
  return isArithmetic(x, "number") ? quotient : folder.settle(quotient, x);
};

/** The mean of the deviations from the mean, which would be 0 in exact arithmetic. */
function rest(folder: Folder, x: PlanNode, values: PlanBuilder): PlanNode | undefined {
  if (!values.machine.isNarrow || isArithmetic(x, "number")) return undefined;
  const sum = folder.fold("sum", values.apply("subtract", x, mean(folder, x, values)));
  const quotient = values.apply("divide", sum, values.apply("max", folder.count(), 1));
  return values.select(values.isNumber(quotient), quotient, 0);
}

/**
 * The sample standard deviation, by the two-pass algorithm. On f32 it is the corrected two-pass.
 */
const std: Rule = (folder, x, values) => {
  const square = (value: PlanNode): PlanNode => values.apply("multiply", value, value);
  let squares = folder.fold("sum", square(values.apply("subtract", x, mean(folder, x, values))));
  const offset = rest(folder, x, values);
  if (offset) {
    const excess = values.apply("multiply", folder.count(), square(offset));
    squares = values.apply("max", values.apply("subtract", squares, excess), 0);
  }
  const freedom = values.apply("max", values.apply("subtract", folder.count(), 1), 1);
  const spread = values.apply("sqrt", values.apply("divide", squares, freedom));
  return values.select(folder.allEqual(x), 0, spread);
};

function extreme(side: "low" | "high"): Rule {
  return (folder, x, values) => {
    // `low` and `high` skip NaN, so this sum brings it back into the result.
    const zeroOrNaN = folder.fold("sum", values.select(values.isNumber(x), 0, x));
    const found = values.apply("add", folder.fold(side, x), zeroOrNaN);
    return values.select(values.apply("less", 0, folder.count()), found, 0);
  };
}

const count: Rule = (folder, x, values) => folder.fold("sum", values.asNumber(x));

const RULES: Readonly<Record<Foldable, Rule>> = {
  sum: (folder, x) => folder.fold("sum", x),
  mean,
  std,
  min: extreme("low"),
  max: extreme("high"),
  count,
  any: (folder, x, values) => values.apply("less", 0, count(folder, x, values)),
  all: (folder, x, values) => values.apply("equal", count(folder, x, values), folder.count()),
  first: (folder, x) => folder.end("low", x),
  last: (folder, x) => folder.end("high", x),
};
