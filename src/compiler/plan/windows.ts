/**
 * Turns a condition on step position, such as `step.index < 3` or "the middle third", into loop
 * bounds. A fold then loops over just that window of steps, without testing or counting them.
 *
 * The method is to recognize non-decreasing integer functions of `step.index`, and invert them.
 */

import type { ConditionName } from "../../builtins/numbers.js";
import { isFiner } from "../levels.js";
import { isArithmetic, type PlanNode, type PlanBuilder } from "./nodes.js";

/** The steps with `from <= index < to`. A missing end is unbounded. Neither end is ever NaN. */
interface Run {
  readonly from?: PlanNode;
  readonly to?: PlanNode;
}

/**
 * The inverse of a non-decreasing integer function of the index. It gives the first index at which
 * the function reaches an integer `height`.
 */
type Staircase = (height: PlanNode) => PlanNode | undefined;

/**
 * How deeply a condition is analysed. A deeper condition gets no window, which only costs speed.
 */
const REACH = 8;
/** An index times a factor up to this is exact in a double. */
const LARGEST_FACTOR = 2 ** 20;

/**
 * The half-open range of steps that `condition` selects, clamped to the episode, if it is a range.
 */
export function windowOf(
  values: PlanBuilder,
  condition: PlanNode,
): [from: PlanNode, to: PlanNode] | undefined {
  const run = runOf(values, condition, REACH);
  if (!run) return undefined;
  const steps = values.add({ op: "size", of: "step" }, [], "number", "episode");
  const clamp = (end: PlanNode): PlanNode =>
    values.apply("min", values.apply("max", end, 0), steps);
  return [run.from ? clamp(run.from) : values.constant(0), run.to ? clamp(run.to) : steps];
}

function runOf(values: PlanBuilder, condition: PlanNode, reach: number): Run | undefined {
  if (reach === 0 || condition.op !== "arithmetic" || condition.level !== "step") return undefined;
  const [a, b] = condition.operands as [PlanNode, PlanNode];
  const inner = (operand: PlanNode): Run | undefined => runOf(values, operand, reach - 1);
  const ordered = (low: PlanNode, high: PlanNode, strict: boolean): Run | undefined =>
    compare(values, low, high, strict, reach - 1);

  switch (condition.name as ConditionName) {
    case "less":
    case "atMost":
      return ordered(a, b, condition.name === "less");
    case "equal":
      return intersect(values, ordered(a, b, false), ordered(b, a, false));
    case "and":
      return intersect(values, inner(a), inner(b));
    case "not": {
      const run = inner(a);
      return run && !(run.from && run.to) ? { from: run.to, to: run.from } : undefined;
    }
    case "unequal":
    case "or":
      return undefined;
  }
}

function intersect(values: PlanBuilder, a: Run | undefined, b: Run | undefined): Run | undefined {
  if (!a || !b) return undefined;
  return {
    from: a.from && b.from ? values.apply("max", a.from, b.from) : (a.from ?? b.from),
    to: a.to && b.to ? values.apply("min", a.to, b.to) : (a.to ?? b.to),
  };
}

/**
 * The range where `low < high` or `low <= high`, if one side is an invertible function of the index
 * and the other is constant within the episode.
 */
function compare(
  values: PlanBuilder,
  low: PlanNode,
  high: PlanNode,
  strict: boolean,
  reach: number,
): Run | undefined {
  const rising = !isFiner(low.level, "episode");
  const [limit, stairs] = rising ? [low, high] : [high, low];
  if (isFiner(limit.level, "episode")) return undefined;

  const above = values.apply("add", values.apply("floor", limit), 1);
  const height = rising === strict ? above : values.apply("ceil", limit);
  const edge = staircaseOf(values, stairs, reach)?.(height);
  if (!edge) return undefined;
  // A comparison with NaN is false at every step.
  const end = values.select(values.isNumber(limit), edge, rising ? Infinity : -Infinity);
  return rising ? { from: end } : { to: end };
}

function staircaseOf(values: PlanBuilder, value: PlanNode, reach: number): Staircase | undefined {
  if (value.op === "index" && value.within === "episode") return (height) => height;
  if (reach === 0 || value.op !== "arithmetic") return undefined;

  const edges = edgesOf(values, value, reach);
  if (edges) {
    return (height) => {
      if (height.op !== "constant") return undefined;
      return edges[height.value - 1] ?? values.constant(height.value < 1 ? -Infinity : Infinity);
    };
  }

  const constant = value.operands.find((operand) => operand.op === "constant");
  const rest = value.operands.find((operand) => operand !== constant);
  if (!constant || !rest || !Number.isInteger(constant.value)) return undefined;
  if (constant.value < 1 || constant.value > LARGEST_FACTOR) return undefined;
  if (value.name === "add") {
    const inner = staircaseOf(values, rest, reach - 1);
    return inner && ((height) => inner(values.apply("subtract", height, constant)));
  }
  // Two factors could exceed the exact integers, so the operand may not contain another.
  const inner =
    value.name === "multiply" && !isArithmetic(rest, "multiply") && staircaseOf(values, rest, 1);
  if (!inner) return undefined;
  return (height) => inner(values.apply("ceil", values.apply("divide", height, constant)));
}

/**
 * For a sum of bools that each become true at some index, returns those indexes in sorted order.
 */
function edgesOf(values: PlanBuilder, value: PlanNode, reach: number): PlanNode[] | undefined {
  if (isArithmetic(value, "number")) {
    const run = runOf(values, value.operands[0]!, reach);
    return run?.from && !run.to ? [run.from] : undefined;
  }
  if (reach === 0 || !isArithmetic(value, "add")) return undefined;
  const [left, right] = value.operands.map((operand) => edgesOf(values, operand, reach - 1));
  if (!left || !right || left.length + right.length > REACH) return undefined;
  return right.reduce((sorted, edge) => insert(values, sorted, edge), left);
}

/** One step of a sorting network: inserts `edge` into a sorted list with `min` and `max` nodes. */
function insert(values: PlanBuilder, sorted: readonly PlanNode[], edge: PlanNode): PlanNode[] {
  let carried = edge;
  const lower = sorted.map((other) => {
    const least = values.apply("min", other, carried);
    carried = values.apply("max", other, carried);
    return least;
  });
  return [...lower, carried];
}
