/** The names that a declaration reads, as they are written. */

import type { Declaration, Expression, Name } from "../../parser/syntax.js";

type Children = readonly (Expression | undefined)[];

function childrenOf(expression: Expression): Children {
  switch (expression.kind) {
    case "literal":
    case "reference":
      return [];
    case "parentheses":
      return [expression.inner];
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "if": {
      const branches = expression.branches.flatMap(({ condition, value }) => [condition, value]);
      return [...branches, expression.otherwise];
    }
    case "call": {
      const { args, tail } = expression;
      const source = tail?.kind === "per" ? tail.by : tail?.list;
      return [...args.map(({ value }) => value), source, tail?.where];
    }
  }
}

/** Returns each dotted name, in source order. */
export function namesIn(declaration: Declaration): (readonly Name[])[] {
  if (!("value" in declaration) || declaration.kind === "param") return [];
  const expressions = [declaration.value];
  for (const expression of expressions) {
    expressions.push(...childrenOf(expression).filter((child) => child !== undefined));
  }
  return expressions
    .filter((expression) => expression.kind === "reference")
    .sort((a, b) => a.span.start - b.span.start)
    .map(({ path }) => path);
}
