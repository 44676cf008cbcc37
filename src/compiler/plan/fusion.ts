/**
 * Loop fusion: decides which plan nodes are stored as columns. Every other node is computed inside
 * the loop that needs it.
 */

import type { Arithmetic } from "../../builtins/numbers.js";
import type { Level } from "../../parser/syntax.js";
import { reachable } from "../dag.js";
import { isFiner } from "../levels.js";
import type { PlanNode } from "./nodes.js";

/**
 * The limit on the work that is fused into one node. It keeps kernels small enough for engines to
 * compile.
 */
export const MAX_WEIGHT = 400;

/** These ops take tens of instructions, so a result that is used twice is stored. */
const COSTLY = new Set<Arithmetic>(["exp", "log", "tanh", "power", "sin", "cos"]);
const COSTLY_WEIGHT = 20;

/** The level of the loop that computes a node. */
export function loopLevel(value: PlanNode): Level {
  return value.op === "fold" ? value.operands[0]!.level : value.level;
}

/** A rough cost of computing a node, in simple instructions. */
export function weightOf(value: PlanNode): number {
  return value.op === "arithmetic" && COSTLY.has(value.name) ? COSTLY_WEIGHT : 1;
}

export function chooseColumns(
  outputs: readonly PlanNode[],
  checks: readonly PlanNode[],
): Set<PlanNode> {
  const values = reachable([...outputs, ...checks]);
  const stored = new Set(outputs);
  const uses = new Map<PlanNode, number>();

  for (const value of values) {
    if (["source", "host", "fold", "scan"].includes(value.op)) stored.add(value);
    const readsColumns = ["host", "scan", "shift"].includes(value.op);
    for (const operand of new Set(value.operands)) {
      uses.set(operand, (uses.get(operand) ?? 0) + 1);
      if (operand.op === "constant") continue;
      if (readsColumns || isFiner(loopLevel(value), operand.level)) stored.add(operand);
    }
  }

  // The work that each node adds to a loop. Shared operands count twice, which only splits sooner.
  const fused = new Map<PlanNode, number>();
  for (const value of values) {
    const weight = value.operands.reduce(
      (sum, operand) => sum + fused.get(operand)!,
      weightOf(value),
    );
    const repeatsCostlyWork = weightOf(value) > 1 && uses.get(value)! > 1;
    if (weight > MAX_WEIGHT || repeatsCostlyWork) stored.add(value);
    fused.set(value, stored.has(value) ? 1 : weight);
  }
  return stored;
}
