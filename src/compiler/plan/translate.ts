/**
 * Translates graph nodes to plan nodes. Anything that a numeric loop cannot do is left to the host.
 */

import { reachable } from "../dag.js";
import type { Node, NodeOf } from "../graph.js";
import { isFiner } from "../levels.js";
import { BOOL, isNumeric } from "../types/type.js";
import { restOfMean, spellOut } from "./folds.js";
import type { PlanNode, PlanBuilder } from "./nodes.js";

interface Context {
  readonly values: PlanBuilder;
  readonly isModest: (node: Node) => boolean;
  /** The compensation term of each mean. See `meanCompensation`. */
  readonly rests: Map<PlanNode, PlanNode | undefined>;
}

/**
 * Returns a plan node for each graph node that the roots need. A plan node may be coarser than its
 * graph node. An optional bool becomes a number, because a missing value is NaN.
 */
export function translate(
  values: PlanBuilder,
  roots: readonly Node[],
  sources: ReadonlySet<Node>,
  isModest: (node: Node) => boolean,
): Map<Node, PlanNode> {
  const translated = new Map<Node, PlanNode>();
  const context = { values, isModest, rests: new Map<PlanNode, PlanNode | undefined>() };
  for (const node of reachable(roots, (found) => sources.has(found))) {
    const operands = (): PlanNode[] => node.operands.map((operand) => translated.get(operand)!);
    const value = sources.has(node)
      ? column(values, "source", node, [])
      : translateNode(context, node, operands());
    const isBool = node.type === BOOL && !node.optional;
    translated.set(node, isBool ? values.asBool(value) : values.asNumber(value));
  }
  return translated;
}

/** Makes a plan node a numeric column at its graph node's level, for the caller or host to read. */
export function asColumn(values: PlanBuilder, node: Node, value: PlanNode): PlanNode {
  return values.at(node.level, values.asNumber(value));
}

export function column(
  values: PlanBuilder,
  op: "source" | "host",
  node: Node,
  operands: readonly PlanNode[],
): PlanNode {
  const columns = operands.map((operand, index) =>
    asColumn(values, node.operands[index]!, operand),
  );
  return values.add({ op, node }, columns, isNumeric(node) ? "number" : "opaque", node.level);
}

function translateNode(context: Context, node: Node, operands: readonly PlanNode[]): PlanNode {
  const { values, isModest, rests } = context;
  const onHost = (): PlanNode => column(values, "host", node, operands);
  if (!isNumeric(node) || !node.operands.every(isNumeric)) return onHost();

  const [a, b, c] = operands as [PlanNode, PlanNode, PlanNode];
  const { level } = node;
  switch (node.op) {
    case "constant":
      return values.constant(Number(node.value), node.type === BOOL ? "bool" : "number");
    case "index":
      return values.add({ op: "index", within: node.within }, [], "number", level);
    case "size":
      return values.add({ op: "size", of: node.of }, [], "number", level);
    case "primitive":
    case "repeat":
      return a;
    case "arithmetic":
      if (node.name === "subtract") return difference(context, a, b);
      return node.name === "number" ? values.asNumber(a) : values.apply(node.name, ...operands);
    case "select":
      return values.select(a, b, c);
    case "present":
      return values.isNumber(a);
    case "default":
      return values.select(values.isNumber(a), a, values.asNumber(b));
    case "reduce": {
      const [x] = node.operands as [Node];
      const selection = { level: x.level, per: level, where: b, isModest: isModest(x) };
      if (node.reducer === "median") return onHost();
      const result = spellOut(values, node.reducer, a, selection);
      if (node.reducer === "mean") rests.set(result, restOfMean(values, a, selection));
      return result;
    }
    case "discounted":
      return values.add({ op: "scan", backward: true }, [values.at(level, a), b], "number");
    case "running_sum":
      return values.add(
        { op: "scan", backward: false },
        [values.at(level, a), values.constant(1)],
        "number",
      );
    case "previous":
    case "next":
      return neighbour(values, node, a, b);
    case "param":
    case "trainStep":
    case "input":
    case "summary":
    case "tokens":
    case "absent":
    case "grade":
    case "call":
    case "sameText":
    case "key":
    case "partition":
    case "overList":
    case "item":
    case "logits":
      return onHost();
  }
}

/**
 * Subtracts, and applies the compensation term if one side is a mean. A deviation can be much
 * smaller than the mean, so the mean's rounding error would dominate it.
 */
function difference({ values, rests }: Context, a: PlanNode, b: PlanNode): PlanNode {
  const plain = values.apply("subtract", a, b);
  const [op, centre] = isFiner(a.level, b.level)
    ? (["subtract", b] as const)
    : (["add", a] as const);
  const rest = a.level !== b.level && rests.get(centre);
  return rest ? values.apply(op, plain, rest) : plain;
}

function neighbour(
  values: PlanBuilder,
  { op, level }: NodeOf<"previous" | "next">,
  x: PlanNode,
  fallback: PlanNode,
): PlanNode {
  const index = values.add({ op: "index", within: "episode" }, [], "number", level);
  const size = values.add({ op: "size", of: level }, [], "number", "episode");
  const edge = op === "previous" ? 0 : values.apply("subtract", size, 1);
  const shifted = values.add(
    { op: "shift", by: op === "previous" ? -1 : 1 },
    [values.at(level, x)],
    x.kind,
  );
  return values.select(values.apply("equal", index, edge), fallback, shifted);
}
