/** The nodes that the checker treats as free, and does not look into. */

import { summaryNamed } from "../../builtins/logits.js";
import { reductionNamed } from "../../builtins/reductions.js";
import { HOST_FUNCTIONS } from "../../builtins/registry.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import type { Program } from "../../compiler/program.js";
import { BOOL, isNumeric } from "../../compiler/types/type.js";
import type { Direction } from "../../parser/syntax.js";

/** Whether its column stands in the rollouts. To the checker a grader's answer does. */
export function isField({ op }: Node): boolean {
  return (
    op === "input" || op === "grade" || op === "summary" || op === "tokens" || op === "trainStep"
  );
}

/** Whether it is a number or a bool that is computed from texts. */
export function isFromText(node: Node): boolean {
  return isNumeric(node) && node.op !== "grade" && !node.operands.every(isNumeric);
}

/** Whether a signal is known to be an integer. */
export function isWhole(node: Node): boolean {
  if (node.type === BOOL || node.op === "tokens" || node.op === "trainStep") return true;
  if (node.op === "call") return HOST_FUNCTIONS[node.name].whole;
  if (node.op === "overList") return reductionNamed(node.reducer).whole ?? false;
  return node.op === "summary" && (summaryNamed(node.part).whole ?? false);
}

/** The input or condition of which a value is just a mean. Such a value needs no proof of its bounds. */
export function averagedField(node: Node): Node | undefined {
  if (node.op === "input" || node.type === BOOL) return node;
  const isMean = node.op === "reduce" && node.reducer === "mean";
  const passesOn = isMean || (node.op === "arithmetic" && node.name === "number");
  return passesOn ? averagedField(node.operands[0]!) : undefined;
}

export function directionOf(program: Program, node: Node): Direction | undefined {
  if (node.op === "primitive") return program.primitives.get(node.name)!.direction;
  if (node.op === "input" || node.op === "grade") return program.inputs.get(node.name)!.direction;
  return undefined;
}

/** All that the roots read, through primitives and texts too, but not what graders are given. */
export function readBy(roots: readonly Node[]): Node[] {
  return reachable(roots, isField);
}
