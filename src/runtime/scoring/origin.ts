/** Follows a NaN or an infinity back to the operation that made it from finite numbers. */

import { placeOf } from "../../base/source.js";
import type { Node, NodeOf } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Level } from "../../parser/syntax.js";
import type { Column } from "../columns/columns.js";
import type { Shape } from "../columns/shape.js";

type Element = readonly [node: Node, index: number];

const SYMBOLS: Readonly<Record<string, string>> = {
  add: "+",
  subtract: "-",
  multiply: "*",
  divide: "/",
  power: "**",
};

export interface Origin {
  readonly node: NodeOf<"arithmetic">;
  /** The operation with its values, such as "1 / 0 is Infinity". */
  readonly calculation: string;
}

/** Returns undefined unless the value originates in one arithmetic operation. */
export function traceOrigin(
  root: Node,
  index: number,
  shape: Shape,
  columns: ReadonlyMap<Node, Column>,
): Origin | undefined {
  const valueAt = ([node, at]: Element): unknown => columns.get(node)?.[at];
  const isNonFinite = (element: Element): boolean => {
    const value = valueAt(element);
    return typeof value === "number" && !Number.isFinite(value);
  };
  const operandElement = ([node, at]: Element, operand: Node): Element => [
    operand,
    shape.owners(node.level, operand.level)[at]!,
  ];

  /** The first kept element that is not finite, in the unit that holds `element`. */
  const firstBadIn = ([node, at]: Element, unit: Level, x: Node, where?: Node): Element[] => {
    const owner = isFiner(node.level, unit) ? shape.owners(node.level, unit)[at]! : at;
    const bounds = shape.bounds(unit, x.level);
    for (let place = bounds[owner]!; place < bounds[owner + 1]!; place++) {
      if (isNonFinite([x, place]) && (!where || valueAt(operandElement([x, place], where)))) {
        return [[x, place]];
      }
    }
    return [];
  };

  const readBy = (element: Element): Element[] => {
    const [node] = element;
    const [a, b, c] = node.operands as [Node, Node, Node];
    if (node.op === "reduce") return firstBadIn(element, node.level, a, b);
    if (node.op === "partition") return firstBadIn(element, node.per, a, b);
    if (["discounted", "running_sum", "previous", "next"].includes(node.op)) {
      return firstBadIn(element, "episode", a);
    }
    if (node.op === "select") {
      return [operandElement(element, valueAt(operandElement(element, a)) ? b : c)];
    }
    if (node.op === "default") return [operandElement(element, b)];
    return node.operands.map((operand) => operandElement(element, operand));
  };

  let element: Element = [root, index];
  for (let cause; (cause = readBy(element).find(isNonFinite));) element = cause;

  const [node] = element;
  const operands = readBy(element).map(valueAt);
  if (node.op !== "arithmetic" || !isNonFinite(element) || operands.includes(undefined)) {
    return undefined;
  }
  const symbol = SYMBOLS[node.name];
  const operation = symbol ? operands.join(` ${symbol} `) : `${node.name}(${operands.join(", ")})`;
  return { node, calculation: `${operation} is ${String(valueAt(element))}` };
}

export function showOrigin({ node, calculation }: Origin): string {
  return `it starts at ${placeOf(node.span)}, where ${calculation}`;
}
