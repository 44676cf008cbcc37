/** A schedule is a part of a recipe that depends on `train.step`, and on nothing in the rollouts. */

import { reachable } from "../compiler/dag.js";
import { isNumeric, type Node } from "../compiler/graph.js";
import { rootsOf, type Program } from "../compiler/program.js";
import { evaluateFixed, type ParamValues } from "../runtime/params.js";

/** How far those are drawn that never rest, or that rest at once. */
const [RESTLESS, STILL] = [1000, 100];
const FARTHEST = 1e7;

/** The largest ones: each is an output, or meets something of the rollouts. */
export function schedulesOf(program: Program): Node[] {
  const [roots, timed] = [rootsOf(program), new Set<Node>()];
  const nodes = reachable(roots);
  for (const node of nodes) {
    const { op, level, operands } = node;
    const follows =
      level === "batch" &&
      operands.some((operand) => timed.has(operand)) &&
      operands.every((operand) => operand.fixed || timed.has(operand));
    if (op === "trainStep" || follows) timed.add(node);
  }
  const met = new Set([
    ...roots,
    ...nodes.flatMap((node) => (timed.has(node) ? [] : node.operands)),
  ]);
  return [...timed].filter((node) => met.has(node) && isNumeric(node));
}

export function valuesOf(schedules: readonly Node[], params: ParamValues, step: number): number[] {
  const columns = evaluateFixed(schedules, params, step);
  return schedules.map((node) => Number(columns.get(node)![0]));
}

/** A round step, a little beyond the last at which a schedule is seen to move. */
export function horizonOf(schedules: readonly Node[], params: ParamValues): number {
  const last = valuesOf(schedules, params, FARTHEST);
  const moves = (step: number): boolean =>
    valuesOf(schedules, params, step).some(
      (value, at) => Math.abs(value - last[at]!) > 1e-3 * Math.max(Math.abs(last[at]!), 1e-3),
    );
  let step = FARTHEST;
  while (step >= 0 && !moves(step)) step = Math.ceil(0.97 * step) - 1;
  if (step < 0) return STILL;
  if (step > FARTHEST / 10) return RESTLESS;
  const unit = 10 ** Math.floor(Math.log10(step + 1));
  return unit * [1, 2, 4, 5, 10, 20].find((factor) => unit * factor >= 1.1 * (step + 1))!;
}
