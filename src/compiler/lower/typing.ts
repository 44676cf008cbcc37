/** Checks of an operand's type and level, and their error messages. */

import { textOf, type Span } from "../../base/source.js";
import { listOf, quote, shorten } from "../../base/wording.js";
import type { Level } from "../../parser/syntax.js";
import type { Node } from "../graph.js";
import { isFiner } from "../levels.js";
import { BOOL, NUMBER, showType, traitsOf, type Type } from "../types/type.js";
import { fail, userSpan, type Scope } from "./context.js";

/** A lowered expression. Nodes are shared, so the span tells which use of the node is meant. */
export interface Operand {
  readonly node: Node;
  readonly span: Span;
}

/** Hints for type errors, keyed by the actual and the expected type. */
const CONVERSIONS: Readonly<Record<string, string>> = {
  "number to bool": "a number is never a condition: compare it, as in `x > 0`",
  "text to bool": 'test the text, as in `t != ""` or `contains(t, "…")`',
  "text to number": "read a text with `to_number`, or measure it with `chars` or `words`",
  "list to number": "count a list's items with `size`",
  "list to text": "go through a list's items, as in `any(t == item for item in list)`",
  "logits to number": "read logits with `entropy`, `top1`, `top2` or `choices`",
};

/** Quotes a span's source text for a message, shortened and on one line. */
export function quoteSource(span: Span): string {
  return quote(shorten(textOf(span).slice(0, 200).replace(/\s+/g, " "), 60));
}

/**
 * Checks that an operand has one of the wanted types and cannot be missing. A bool converts to a
 * number.
 */
export function expect(scope: Scope, operand: Operand, ...wanted: readonly Type[]): Node {
  if (operand.node.optional) {
    fail(scope, "type", `${quoteSource(operand.span)} may be missing`, {
      span: operand.span,
      label: `this is ${quote(showType(operand.node))}`,
      hint: `give it a fallback with \`default(x, ${traitsOf(operand.node.type).fallback})\`, or test it with \`present(x)\``,
    });
  }
  return expectOptional(scope, operand, ...wanted);
}

/** Like `expect`, but the operand may be missing. */
export function expectOptional(scope: Scope, operand: Operand, ...wanted: readonly Type[]): Node {
  const { node, span } = operand;
  if (wanted.includes(node.type)) return node;
  if (node.type === BOOL && wanted.includes(NUMBER)) {
    const typing = { type: NUMBER, optional: node.optional } as const;
    const operation = { op: "arithmetic", name: "number" } as const;
    return scope.lowering.graph.add(operation, [node], typing, userSpan(scope, span));
  }
  const nouns = listOf(
    wanted.map((type) => traitsOf(type).noun),
    "or",
  );
  return fail(
    scope,
    "type",
    `expected ${nouns}, but ${quoteSource(span)} is ${traitsOf(node.type).noun}`,
    {
      span,
      hint: CONVERSIONS[`${node.type.kind} to ${wanted[0]!.kind}`],
    },
  );
}

/** The common type of alternatives: that of the first, or number if they mix bools and numbers. */
export function commonType(operands: readonly Operand[]): Type {
  const { type } = operands[0]!.node;
  return type === BOOL && operands.some(({ node }) => node.type === NUMBER) ? NUMBER : type;
}

/** Fails if an operand is finer than `level`. `what` names the operand in the message. */
export function expectAtMost(scope: Scope, operand: Operand, level: Level, what: string): void {
  const { node, span } = operand;
  if (!isFiner(node.level, level)) return;
  fail(scope, "level", `${what} must be at ${level} level or coarser`, {
    span,
    label: `this has a value for each ${node.level}`,
    hint: `reduce it, as in \`${node.type === BOOL ? "any" : "mean"}(x per ${level})\``,
  });
}
