/**
 * Sources: the nodes whose columns are supplied from outside, and the values that they may hold.
 */

import type { Interval } from "../base/interval.js";
import { summaryNamed } from "../builtins/logits.js";
import { reachable } from "./dag.js";
import type { Node } from "./graph.js";
import { rootsOf, type Program } from "./program.js";

/** Whether the node comes from the rollouts or the settings, and so cannot be computed. */
export function isExternal(node: Node): boolean {
  return ["input", "summary", "tokens", "absent", "param", "trainStep"].includes(node.op);
}

/** The nodes that scoring must be given: external ones, and any that `isSupplied` selects. */
export function sourcesOf(program: Program, isSupplied: (node: Node) => boolean): Node[] {
  const isSource = (node: Node): boolean => isExternal(node) || isSupplied(node);
  return reachable(rootsOf(program), isSource).filter(isSource);
}

/** The names of the inputs that scoring reads, and of those among them that have a grader. */
export function fieldsOf(program: Program): { read: Set<string>; graded: Set<string> } {
  const [read, graded] = [new Set<string>(), new Set<string>()];
  for (const node of reachable(rootsOf(program))) {
    if (node.op === "input" || node.op === "summary") read.add(node.name);
    if (node.op === "grade") graded.add(node.name);
  }
  return { read, graded };
}

/** The finite range that a column of the rollouts may hold, or undefined for any other node. */
export function allowedRange(program: Program, node: Node): Interval | undefined {
  if (node.op !== "input" && node.op !== "grade" && node.op !== "summary") return undefined;
  const { low, high } =
    node.op === "summary" ? summaryNamed(node.part).range : program.inputs.get(node.name)!.range;
  return { low: Math.max(low, -Number.MAX_VALUE), high: Math.min(high, Number.MAX_VALUE) };
}
