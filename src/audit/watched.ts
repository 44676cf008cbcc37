/** A recipe with the audit's metrics in place of its own: the goal, and where a value is missing. */

import { reachable } from "../compiler/dag.js";
import { isNumeric, type Graph, type Node } from "../compiler/graph.js";
import { isFiner } from "../compiler/levels.js";
import type { Specification } from "../compiler/lower/specification.js";
import { rootsOf, type Declared, type Program } from "../compiler/program.js";

/** No input has a space in its name. */
export const GOAL = "the goal";

export function watched({ program, goal, graph }: Specification, withGoal: boolean): Program {
  const bare = {
    ...program,
    outputs: { ...program.outputs, metrics: new Map<string, Declared>() },
  };
  const live = reachable(rootsOf(bare));
  const metrics = new Map<string, Declared>();
  for (const node of live) {
    const mayBeMissing = node.op === "grade" || (node.op === "input" && isNumeric(node));
    // A grader's node comes after that of its input, and so takes its place.
    if (!mayBeMissing || !node.optional) continue;
    metrics.set(node.name, { title: node.name, node: isMissing(graph, node), span: node.span });
  }
  if (withGoal && goal) metrics.set(GOAL, goal);
  return { ...bare, outputs: { ...bare.outputs, metrics } };
}

/** For each episode, whether any of its values is. One for which no grader is to be asked is not. */
function isMissing(graph: Graph, node: Node): Node {
  const { span } = node;
  const always = graph.constant(true, span);
  const present = graph.add({ op: "present" }, [node], { type: "bool" }, span);
  const isWanted = node.op === "grade" ? node.operands[2]! : always;
  const missing = graph.arithmetic(
    "and",
    [isWanted, graph.arithmetic("not", [present], span)],
    span,
  );
  return isFiner(missing.level, "episode")
    ? graph.reduce("any", [missing, always], { type: "bool", level: "episode" }, span)
    : graph.repeat(missing, "episode", span);
}
