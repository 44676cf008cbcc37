/** What may stand where. */

import { shorten } from "../../base/diagnostic.js";
import { textOf, type Span } from "../../base/source.js";
import { listOf, quote } from "../../base/wording.js";
import type { Level, Type } from "../../parser/syntax.js";
import type { Node } from "../graph.js";
import { isFiner } from "../levels.js";
import { fail, siteOf, type Scope } from "./context.js";

/** A lowered expression. Nodes are shared, so it takes a span to tell which use is meant. */
export interface Operand {
  readonly node: Node;
  readonly span: Span;
}

export const NOT_LOGITS: readonly Type[] = ["number", "bool", "text", "list"];

const NOUNS: Readonly<Record<Type, string>> = {
  number: "a number",
  bool: "a bool",
  text: "a text",
  list: "a list",
  logits: "logits",
};

const FALLBACKS: Partial<Record<Type, string>> = { number: "0", bool: "false", text: '""' };

/** The usual way from the type that is there to the one that is wanted. */
const CONVERSIONS: Readonly<Record<string, string>> = {
  "number to bool": "a number is never a condition: compare it, as in `x > 0`",
  "text to bool": 'test the text, as in `t != ""` or `contains(t, "…")`',
  "text to number": "read a text with `to_number`, or measure it with `chars` or `words`",
  "list to number": "count a list's items with `size`",
  "list to text": "go through a list's items, as in `any(t == item for item in list)`",
  "logits to number": "read logits with `entropy`, `top1`, `top2` or `choices`",
};

export function spelling(span: Span): string {
  return quote(shorten(textOf(span).slice(0, 200).replace(/\s+/g, " "), 60));
}

/** The operand as one of the wanted types. A bool serves as a number. */
export function expect(scope: Scope, operand: Operand, ...wanted: readonly Type[]): Node {
  if (operand.node.optional) {
    fail(scope, "type", `${spelling(operand.span)} may be missing`, {
      span: operand.span,
      label: `this is ${quote(`${operand.node.type}?`)}`,
      hint: `give it a fallback with \`default(x, ${FALLBACKS[operand.node.type] ?? "other"})\`, or test it with \`present(x)\``,
    });
  }
  return expectOptional(scope, operand, ...wanted);
}

export function expectOptional(scope: Scope, operand: Operand, ...wanted: readonly Type[]): Node {
  const { node, span } = operand;
  if (wanted.includes(node.type)) return node;
  if (node.type === "bool" && wanted.includes("number")) {
    const typing = { type: "number", optional: node.optional } as const;
    const operation = { op: "arithmetic", name: "number" } as const;
    return scope.lowering.graph.add(operation, [node], typing, siteOf(scope, span));
  }
  const nouns = listOf(
    wanted.map((type) => NOUNS[type]),
    "or",
  );
  return fail(scope, "type", `expected ${nouns}, but ${spelling(span)} is ${NOUNS[node.type]}`, {
    span,
    hint: CONVERSIONS[`${node.type} to ${wanted[0]}`],
  });
}

/** The type that alternatives share: that of the first, unless bools meet numbers. */
export function commonType(operands: readonly Operand[]): Type {
  const { type } = operands[0]!.node;
  return type === "bool" && operands.some(({ node }) => node.type === "number") ? "number" : type;
}

/** Refuses an operand that has more values than `what` has room for. */
export function expectAtMost(scope: Scope, operand: Operand, level: Level, what: string): void {
  const { node, span } = operand;
  if (!isFiner(node.level, level)) return;
  fail(scope, "level", `${what} must be at ${level} level or coarser`, {
    span,
    label: `this has a value for each ${node.level}`,
    hint: `reduce it, as in \`${node.type === "bool" ? "any" : "mean"}(x per ${level})\``,
  });
}
