/** Evaluates a graph in topological order, and frees each column after its last use. */

import { reachable } from "../../../compiler/dag.js";
import type { Node } from "../../../compiler/graph.js";
import type { Column } from "../../columns/columns.js";
import { Dictionary } from "../../columns/dictionary.js";
import type { Shape } from "../../columns/shape.js";
import { evaluate } from "./evaluate.js";

/**
 * Computes a node's column from its operands' columns. Only a call of a grader returns a promise.
 */
export type Compute = (node: Node, operands: readonly Column[]) => Column | Promise<Column>;

/** The nodes that the roots need and that have no column yet, operands first. */
export function uncomputed(roots: readonly Node[], columns: ReadonlyMap<Node, Column>): Node[] {
  const isKnown = (node: Node): boolean => columns.has(node);
  return reachable(roots, isKnown).filter((node) => !isKnown(node));
}

/** Evaluates the nodes in order and keeps all of their columns. No node may call a grader. */
export function evaluateEach(
  nodes: readonly Node[],
  columns: Map<Node, Column>,
  shape: Shape,
): void {
  const context = { shape, keys: new Dictionary() };
  for (const node of nodes) {
    const operands = node.operands.map((operand) => columns.get(operand)!);
    columns.set(node, evaluate(node, operands, context));
  }
}

/**
 * Adds the roots' columns to `columns`, which holds the sources' columns. Intermediate columns are
 * dropped after their last reader. No grader depends on another, so all graders are called before
 * any is awaited.
 */
export async function interpret(
  roots: readonly Node[],
  columns: Map<Node, Column>,
  compute: Compute,
): Promise<void> {
  const pending = uncomputed(roots, columns);
  const afterGraders = new Set<Node>();
  for (const node of pending) {
    const waits = (operand: Node): boolean =>
      afterGraders.has(operand) || (operand.op === "grade" && !columns.has(operand));
    if (node.operands.some(waits)) afterGraders.add(node);
  }
  const untilGraders = pending.filter((node) => !afterGraders.has(node));
  const lastReaders = lastReadersOf(
    [...untilGraders, ...afterGraders],
    [...roots, ...columns.keys()],
  );

  for (const nodes of [untilGraders, afterGraders]) {
    const answers: Promise<unknown>[] = [];
    try {
      for (const node of nodes) {
        const column = compute(
          node,
          node.operands.map((operand) => columns.get(operand)!),
        );
        if (column instanceof Promise) {
          answers.push(column.then((answer) => columns.set(node, answer)));
        } else columns.set(node, column);
        for (const operand of node.operands) {
          if (lastReaders.get(operand) === node) columns.delete(operand);
        }
      }
    } finally {
      if (answers.length > 0) await Promise.all(answers);
    }
  }
}

/** Liveness analysis: maps each operand to its last reader, except for the operands in `kept`. */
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
