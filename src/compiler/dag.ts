/**
 * Helpers for both the typed graph and the plan. Each is a DAG of shared nodes, whose ids are in
 * topological order.
 */

export interface Vertex<Self> {
  readonly id: number;
  readonly operands: readonly Self[];
}

/**
 * The hash-consing key of a node: two lists of fields have the same key only if they describe the
 * same node.
 */
export function identity(fields: readonly unknown[]): string {
  const keyOf = (field: unknown): unknown => {
    if (typeof field === "object" && field !== null) return (field as { id: number }).id;
    return Object.is(field, -0) ? "-0" : field;
  };
  return fields.map(keyOf).join(" ");
}

/**
 * The roots and everything that they read, operands first. The walk stops at nodes where `isLeaf`
 * is true.
 */
export function reachable<Node extends Vertex<Node>>(
  roots: Iterable<Node>,
  isLeaf?: (node: Node) => boolean,
): Node[] {
  const reached = new Set(roots);
  for (const node of reached) {
    if (!isLeaf?.(node)) for (const operand of node.operands) reached.add(operand);
  }
  return [...reached].sort((a, b) => a.id - b.id);
}
