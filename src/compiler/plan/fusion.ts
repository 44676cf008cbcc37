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
export function loopLevel(node: PlanNode): Level {
  return node.op === "fold" ? node.operands[0]!.level : node.level;
}

/** A rough cost of computing a node, in simple instructions. */
export function weightOf(node: PlanNode): number {
  return node.op === "arithmetic" && COSTLY.has(node.name) ? COSTLY_WEIGHT : 1;
}

export function chooseColumns(
  outputs: readonly PlanNode[],
  checks: readonly PlanNode[],
): Set<PlanNode> {
  const nodes = reachable([...outputs, ...checks]);
  const stored = new Set(outputs);
  const uses = new Map<PlanNode, number>();

  for (const node of nodes) {
    if (["source", "host", "fold", "scan"].includes(node.op)) stored.add(node);
    const readsColumns = ["host", "scan", "shift"].includes(node.op);
    for (const operand of new Set(node.operands)) {
      uses.set(operand, (uses.get(operand) ?? 0) + 1);
      if (operand.op === "constant") continue;
      if (readsColumns || isFiner(loopLevel(node), operand.level)) stored.add(operand);
    }
  }

  // The work that each node adds to a loop. Shared operands count twice, which only splits sooner.
  const fused = new Map<PlanNode, number>();
  for (const node of nodes) {
    const weight = node.operands.reduce(
      (sum, operand) => sum + fused.get(operand)!,
      weightOf(node),
    );
    const repeatsCostlyWork = weightOf(node) > 1 && uses.get(node)! > 1;
    if (weight > MAX_WEIGHT || repeatsCostlyWork) stored.add(node);
    fused.set(node, stored.has(node) ? 1 : weight);
  }
  return stored;
}
