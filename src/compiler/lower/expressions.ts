/** Lowers expressions: literals, operators and `if`. Names and calls have their own files. */

import type { Span } from "../../base/source.js";
import type { Arithmetic } from "../../builtins/numbers.js";
import type { BinaryOperator, Expression, ExpressionOf } from "../../parser/syntax.js";
import type { Node } from "../graph.js";
import { BOOL, NUMBER, TEXT, type Type } from "../types/type.js";
import { lowerCall } from "./calls.js";
import {
  attempt,
  attemptAll,
  countExpression,
  memoize,
  orFail,
  userSpan,
  type Scope,
} from "./context.js";
import { lowerPath } from "./names.js";
import { commonType, expect, type Operand } from "./typing.js";

export function lowerExpression(scope: Scope, expression: Expression): Operand {
  const { lowering } = scope;
  lowering.depth++;
  try {
    countExpression(scope, expression.span);
    return { node: lowerByKind(scope, expression), span: expression.span };
  } finally {
    lowering.depth--;
  }
}

/** Lowers an expression, and checks that it has one of the `wanted` types. */
export function lowerAs(scope: Scope, expression: Expression, ...wanted: readonly Type[]): Node {
  return expect(scope, lowerExpression(scope, expression), ...wanted);
}

/** Lowers an optional `where` clause. A missing one is `true`. */
export function lowerCondition(scope: Scope, where: Expression | undefined, span: Span): Node {
  return where ? lowerAs(scope, where, BOOL) : scope.lowering.graph.constant(true, span);
}

function lowerByKind(scope: Scope, expression: Expression): Node {
  const { graph } = scope.lowering;
  const span = userSpan(scope, expression.span);
  switch (expression.kind) {
    case "literal":
      // Interning a text takes time in its length, so a literal in a function is interned only
      // once.
      return memoize(scope, expression, { name: "", span }, () =>
        graph.constant(expression.value, span),
      );
    case "reference":
      return lowerPath(scope, expression.path, expression.span);
    case "call":
      return lowerCall(scope, expression);
    case "parentheses":
      return lowerExpression(scope, expression.inner).node;
    case "unary":
      return expression.operator === "-"
        ? graph.arithmetic("negate", [lowerAs(scope, expression.operand, NUMBER)], span)
        : graph.arithmetic("not", [lowerAs(scope, expression.operand, BOOL)], span);
    case "binary":
      return lowerChain(scope, expression);
    case "if":
      return lowerIf(scope, expression);
  }
}

/**
 * A long sum is a deep left-leaning tree, so its spine is walked in a loop and not by recursion.
 */
function lowerChain(scope: Scope, expression: ExpressionOf<"binary">): Node {
  const spine: ExpressionOf<"binary">[] = [];
  let leftmost: Expression = expression;
  for (; leftmost.kind === "binary"; leftmost = leftmost.left) spine.push(leftmost);

  let left = attempt(() => lowerExpression(scope, leftmost));
  for (const { operator, right: next, span } of spine.reverse()) {
    const right = attempt(() => lowerExpression(scope, next));
    const node = attempt(() => combine(scope, operator, [left, right], userSpan(scope, span)));
    left = node && { node, span };
  }
  return orFail(left).node;
}

interface OperatorInfo {
  readonly name: Arithmetic;
  readonly takes: Type;
  readonly swapped?: true;
}

const OPERATORS: Readonly<Record<BinaryOperator, OperatorInfo>> = {
  or: { name: "or", takes: BOOL },
  and: { name: "and", takes: BOOL },
  "==": { name: "equal", takes: NUMBER },
  "!=": { name: "unequal", takes: NUMBER },
  "<": { name: "less", takes: NUMBER },
  "<=": { name: "atMost", takes: NUMBER },
  ">": { name: "less", takes: NUMBER, swapped: true },
  ">=": { name: "atMost", takes: NUMBER, swapped: true },
  "+": { name: "add", takes: NUMBER },
  "-": { name: "subtract", takes: NUMBER },
  "*": { name: "multiply", takes: NUMBER },
  "/": { name: "divide", takes: NUMBER },
  "**": { name: "power", takes: NUMBER },
};

function combine(
  scope: Scope,
  operator: BinaryOperator,
  sides: readonly (Operand | undefined)[],
  span: Span,
): Node {
  const { graph } = scope.lowering;
  const { name, takes, swapped } = OPERATORS[operator];
  const sidesAs = (type: Type): Node[] =>
    attemptAll(sides.map((side) => () => expect(scope, orFail(side), type)));

  if ((name === "equal" || name === "unequal") && orFail(sides[0]).node.type === TEXT) {
    const same = graph.add({ op: "sameText" }, sidesAs(TEXT), { type: BOOL }, span);
    return name === "equal" ? same : graph.arithmetic("not", [same], span);
  }
  const operands = sidesAs(takes);
  return graph.arithmetic(name, swapped ? operands.reverse() : operands, span);
}

function lowerIf(scope: Scope, { branches, otherwise, span }: ExpressionOf<"if">): Node {
  const values = [...branches.map(({ value }) => value), otherwise];
  const [conditions, alternatives] = attemptAll([
    () =>
      attemptAll(
        branches.map(
          ({ condition }) =>
            () =>
              lowerAs(scope, condition, BOOL),
        ),
      ),
    () => attemptAll(values.map((value) => () => lowerExpression(scope, value))),
  ]);
  const type = commonType(alternatives);
  const nodes = attemptAll(
    alternatives.map((alternative) => () => expect(scope, alternative, type)),
  );
  return nodes.reduceRight((rest, value, index) =>
    scope.lowering.graph.select(conditions[index]!, value, rest, userSpan(scope, span)),
  );
}
