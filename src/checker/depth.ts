import { reachable } from "../compiler/dag.js";
import type { Node } from "../compiler/graph.js";
import type { Specification } from "../compiler/lower/specification.js";
import { rootsOf } from "../compiler/program.js";

/** The checker follows the graph by recursion. A reduction or a scan counts five times. */
export const MAX_DEPTH = 600;

export function isTooDeep({ program, requirements }: Specification): boolean {
  const depths = new Map<Node, number>();
  for (const node of reachable([...rootsOf(program), ...requirements.map(({ node }) => node)])) {
    const inner = node.op === "overList" ? reachable([node.value, node.where]).length : 0;
    const own = node.op === "arithmetic" || node.op === "select" ? 1 : 5;
    const depth =
      node.operands.reduce((most, operand) => Math.max(most, depths.get(operand)!), inner) + own;
    if (depth > MAX_DEPTH) return true;
    depths.set(node, depth);
  }
  return false;
}
