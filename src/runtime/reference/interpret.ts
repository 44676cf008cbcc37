import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import type { Column } from "../columns.js";

/** Computes one node's column from those of its operands. Only a grader makes it wait. */
export type Compute = (node: Node, operands: readonly Column[]) => Column | Promise<Column>;

/**
 * Adds the roots' columns to `columns`, which holds those of the sources. Any other column is
 * dropped after its last reader.
 */
export async function interpret(
  roots: readonly Node[],
  columns: Map<Node, Column>,
  compute: Compute,
): Promise<void> {
  const pending = reachable(roots, (node) => columns.has(node)).filter(
    (node) => !columns.has(node),
  );
  const lastReaders = lastReadersOf(pending, [...roots, ...columns.keys()]);
  for (const node of pending) {
    const column = compute(
      node,
      node.operands.map((operand) => columns.get(operand)!),
    );
    columns.set(node, column instanceof Promise ? await column : column);
    for (const operand of node.operands) {
      if (lastReaders.get(operand) === node) columns.delete(operand);
    }
  }
}

export function lastReadersOf<Item extends { readonly operands: readonly Item[] }>(
  readers: readonly Item[],
  kept: readonly Item[] = [],
): Map<Item, Item> {
  const last = new Map(
    readers.flatMap((reader) => reader.operands.map((operand) => [operand, reader])),
  );
  for (const item of kept) last.delete(item);
  return last;
}
