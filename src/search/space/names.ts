/** The names that a declaration reads, as they are written. */

import type { Declaration, Expression, Name } from "../../parser/syntax.js";

type Parts = readonly (Expression | undefined)[];

function partsOf(expression: Expression): Parts {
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

/** In the order of their places. */
export function namesIn(declaration: Declaration): (readonly Name[])[] {
  if (!("value" in declaration) || declaration.kind === "param") return [];
  const found = [declaration.value];
  for (const expression of found) {
    found.push(...partsOf(expression).filter((part) => part !== undefined));
  }
  return found
    .filter((expression) => expression.kind === "reference")
    .sort((a, b) => a.span.start - b.span.start)
    .map(({ path }) => path);
}
