import type { Graph, Node } from "../../graph.js";

/** The tolerance of a comparison, relative to 1 plus the magnitude of its right side. */
const TOLERANCE = 1e-9;

/**
 * Relaxes a condition so that a near tie cannot make it false. The checker proves a `require` over
 * exact numbers, but Python tests it on floats, where `0.1 + 0.2 <= 0.3` is false.
 */
export function withTolerance(graph: Graph, condition: Node, isNegated = false): Node {
  if (condition.op !== "arithmetic") return condition;
  const { name, operands, span } = condition;
  const apply = (op: typeof name, ...args: Node[]): Node => graph.arithmetic(op, args, span);
  if (name === "not") return apply(name, withTolerance(graph, operands[0]!, !isNegated));
  if (name === "and" || name === "or") {
    return apply(name, ...operands.map((operand) => withTolerance(graph, operand, isNegated)));
  }

  const [a, b] = operands as [Node, Node];
  const scale = apply("add", apply("abs", b), graph.constant(1, span));
  const slack = apply("multiply", graph.constant(TOLERANCE, span), scale);
  const isTie = apply("atMost", apply("abs", apply("subtract", a, b)), slack);
  return isNegated ? apply("and", condition, apply("not", isTie)) : apply("or", condition, isTie);
}
