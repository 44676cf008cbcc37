/** A schedule is a part of a recipe that depends on `train.step`, and on nothing in the rollouts. */

import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { rootsOf, type Program } from "../../compiler/program.js";
import { isNumeric, NUMBER } from "../../compiler/types/type.js";
import { evaluateFixed, type ParamValues } from "../../runtime/scoring/params.js";

/** The steps to plot for a schedule that never converges, and for one that is constant. */
const [DIVERGENT_HORIZON, CONSTANT_HORIZON] = [1000, 100];
const MAX_STEP = 1e12;

/**
 * Finds the maximal schedules: each is an output, or an operand of a node that reads the rollouts.
 */
export function schedulesOf(program: Program): Node[] {
  const [roots, scheduled] = [rootsOf(program), new Set<Node>()];
  const nodes = reachable(roots);
  for (const node of nodes) {
    const { op, level, operands } = node;
    const isSchedule =
      level === "batch" &&
      operands.some((operand) => scheduled.has(operand)) &&
      operands.every((operand) => operand.fixed || scheduled.has(operand));
    if (op === "trainStep" || isSchedule) scheduled.add(node);
  }
  const consumed = new Set([
    ...roots,
    ...nodes.flatMap((node) => (scheduled.has(node) ? [] : node.operands)),
  ]);
  return [...scheduled].filter((node) => consumed.has(node) && isNumeric(node));
}

function valueAt(schedule: Node, params: ParamValues, step: number): number {
  return Number(evaluateFixed([schedule], params, step).get(schedule)![0]);
}

/**
 * Candidate breakpoints: the steps at and beside the schedule's constants. Sampling them catches a
 * short window that an even grid would miss.
 */
function breakpointsOf(schedule: Node, params: ParamValues): number[] {
  const fixed = reachable([schedule]).filter((node) => node.fixed && node.type === NUMBER);
  const columns = evaluateFixed(fixed, params);
  const numbers = fixed.map((node) => Math.round(Number(columns.get(node)![0])));
  return numbers
    .flatMap((step) => [step - 1, step, step + 1])
    .filter((step) => step >= 0 && step < MAX_STEP);
}

/**
 * The last step to plot: a round number, a little past the point where the schedule stays within 1%
 * of its span from its final value.
 */
export function horizonOf(schedule: Node, params: ParamValues): number {
  const steps = breakpointsOf(schedule, params);
  for (let step = MAX_STEP; step >= 0; step = Math.ceil(0.95 * step) - 1) steps.push(step);
  const last = valueAt(schedule, params, MAX_STEP);
  const gaps = steps.map((step) => Math.abs(valueAt(schedule, params, step) - last));
  const span = Math.max(...gaps.filter(Number.isFinite));
  const settledAt = Math.max(...steps.filter((_, at) => gaps[at]! > span / 100)) + 1;
  if (settledAt < 0) return CONSTANT_HORIZON;
  if (settledAt > MAX_STEP / 1000) return DIVERGENT_HORIZON;
  const unit = 10 ** Math.floor(Math.log10(settledAt));
  return unit * [2, 4, 5, 10, 20].find((factor) => unit * factor >= 1.1 * settledAt)!;
}

/**
 * Samples `count` evenly spaced steps from 0 to `last`. A peak between two samples replaces the
 * nearer one.
 */
export function curveOf(
  schedule: Node,
  params: ParamValues,
  last: number,
  count: number,
): number[] {
  const width = last / (count - 1);
  const even = Array.from({ length: count }, (_, at) =>
    valueAt(schedule, params, Math.round(at * width)),
  );
  const curve = [...even];
  for (const step of breakpointsOf(schedule, params).filter((breakpoint) => breakpoint < last)) {
    const [value, place] = [valueAt(schedule, params, step), step / width];
    if ((value - even[Math.floor(place)]!) * (value - even[Math.ceil(place)]!) <= 0) continue;
    const at = Math.round(place);
    if (Math.abs(value - even[at]!) > Math.abs(curve[at]! - even[at]!)) curve[at] = value;
  }
  return curve;
}
