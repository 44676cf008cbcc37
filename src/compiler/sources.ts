/** The nodes whose columns come from outside, and what those columns may hold. */

import type { Interval } from "../base/interval.js";
import { summaryNamed } from "../builtins/logits.js";
import { reachable } from "./dag.js";
import type { Node } from "./graph.js";
import { rootsOf, type Program } from "./program.js";

/** Whether no recipe can compute the node: it comes from the rollouts or from the settings. */
export function isExternal(node: Node): boolean {
  return ["input", "summary", "tokens", "absent", "param", "trainStep"].includes(node.op);
}

/** What scoring has to be given, when the nodes that `isSupplied` picks are given as well. */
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

/** The finite numbers that a column of the rollouts may hold, where the node is such a column. */
export function allowedRange(program: Program, node: Node): Interval | undefined {
  if (node.op !== "input" && node.op !== "grade" && node.op !== "summary") return undefined;
  const { low, high } =
    node.op === "summary" ? summaryNamed(node.part).range : program.inputs.get(node.name)!.range;
  return { low: Math.max(low, -Number.MAX_VALUE), high: Math.min(high, Number.MAX_VALUE) };
}
