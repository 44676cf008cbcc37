/** A schedule is a part of a recipe that depends on `train.step`, and on nothing in the rollouts. */

import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { rootsOf, type Program } from "../../compiler/program.js";
import { isNumeric, NUMBER } from "../../compiler/types/type.js";
import { evaluateFixed, type ParamValues } from "../../runtime/scoring/params.js";

/** How far those are drawn that never rest, or that never move. */
const [RESTLESS, STILL] = [1000, 100];
const FARTHEST = 1e12;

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

function valueAt(schedule: Node, params: ParamValues, step: number): number {
  return Number(evaluateFixed([schedule], params, step).get(schedule)![0]);
}

/** A schedule turns at its own numbers, so the steps at and around those show a short window too. */
function landmarksOf(schedule: Node, params: ParamValues): number[] {
  const fixed = reachable([schedule]).filter((node) => node.fixed && node.type === NUMBER);
  const columns = evaluateFixed(fixed, params);
  const numbers = fixed.map((node) => Math.round(Number(columns.get(node)![0])));
  return numbers
    .flatMap((step) => [step - 1, step, step + 1])
    .filter((step) => step >= 0 && step < FARTHEST);
}

/** A round step, a little beyond the last at which it is 1% of its span away from where it ends. */
export function horizonOf(schedule: Node, params: ParamValues): number {
  const steps = landmarksOf(schedule, params);
  for (let step = FARTHEST; step >= 0; step = Math.ceil(0.95 * step) - 1) steps.push(step);
  const last = valueAt(schedule, params, FARTHEST);
  const gaps = steps.map((step) => Math.abs(valueAt(schedule, params, step) - last));
  const span = Math.max(...gaps.filter(Number.isFinite));
  const moving = Math.max(...steps.filter((_, at) => gaps[at]! > span / 100)) + 1;
  if (moving < 0) return STILL;
  if (moving > FARTHEST / 1000) return RESTLESS;
  const unit = 10 ** Math.floor(Math.log10(moving));
  return unit * [2, 4, 5, 10, 20].find((factor) => unit * factor >= 1.1 * moving)!;
}

/** Its values at even distances from step 0 to `last`, or those of a peak that would fall between two. */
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
  for (const step of landmarksOf(schedule, params).filter((found) => found < last)) {
    const [value, place] = [valueAt(schedule, params, step), step / width];
    if ((value - even[Math.floor(place)]!) * (value - even[Math.ceil(place)]!) <= 0) continue;
    const at = Math.round(place);
    if (Math.abs(value - even[at]!) > Math.abs(curve[at]! - even[at]!)) curve[at] = value;
  }
  return curve;
}
