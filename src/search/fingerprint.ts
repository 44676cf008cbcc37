/**
 * A structural hash of a program's graph. Two recipes that compute the same graph get the same
 * hash, however they are written.
 */

import { createHash } from "node:crypto";
import { reachable } from "../compiler/dag.js";
import type { Node } from "../compiler/graph.js";
import { listOutputs, type Program } from "../compiler/program.js";

/** Swapping the operands of these operations changes no bit of the result. */
const COMMUTATIVE = ["add", "multiply"];

export function digestOf(...parts: readonly unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

function digestsOf(roots: readonly Node[]): string[] {
  const digests = new Map<Node, string>();
  for (const node of reachable(roots)) {
    const operands = node.operands.map((operand) => digests.get(operand)!);
    if (node.op === "arithmetic" && COMMUTATIVE.includes(node.name)) operands.sort();
    const [value, where] = node.op === "overList" ? digestsOf([node.value, node.where]) : [];
    const inner = node.op === "overList" && { value, where };
    digests.set(node, digestOf({ ...node, id: 0, span: 0, operands, ...inner }));
  }
  return roots.map((root) => digests.get(root)!);
}

export function fingerprintOf({ outputs }: Program): string {
  return digestOf(digestsOf(listOutputs(outputs).map(({ node }) => node)));
}
