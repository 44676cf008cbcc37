/** What the typed graph and the plan have in common: shared nodes, numbered after their operands. */

export interface Vertex<Self> {
  readonly id: number;
  readonly operands: readonly Self[];
}

/** Equal for two lists of fields exactly when they describe the same node. */
export function identity(fields: readonly unknown[]): string {
  const spell = (field: unknown): unknown => {
    if (typeof field === "object" && field !== null) return (field as { id: number }).id;
    return Object.is(field, -0) ? "-0" : field;
  };
  return fields.map(spell).join(" ");
}

/** The roots and all that they read, operands first. The walk does not go past a leaf. */
export function reachable<Node extends Vertex<Node>>(
  roots: Iterable<Node>,
  isLeaf?: (node: Node) => boolean,
): Node[] {
  const found = new Set(roots);
  for (const node of found) {
    if (!isLeaf?.(node)) for (const operand of node.operands) found.add(operand);
  }
  return [...found].sort((a, b) => a.id - b.id);
}
