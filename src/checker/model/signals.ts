/** The nodes that the checker treats as free, and does not look into. */

import { reachable } from "../../compiler/dag.js";
import { isNumeric, type Node } from "../../compiler/graph.js";
import type { Program } from "../../compiler/program.js";
import { TEXT_FUNCTIONS, type Signature } from "../../compiler/text-functions.js";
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

export function isWhole(node: Node): boolean {
  if (node.op === "text" && node.name !== "repetition") {
    return !(TEXT_FUNCTIONS[node.name] as Signature).optional;
  }
  if (node.op === "overList" && node.reducer === "count") return true;
  if (node.op === "summary") return node.part === "choices";
  return node.type === "bool" || node.op === "tokens" || node.op === "trainStep";
}

/** The input or condition of which a value is just a mean. Such a value needs no proof of its bounds. */
export function averagedField(node: Node): Node | undefined {
  if (node.op === "input" || node.type === "bool") return node;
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
