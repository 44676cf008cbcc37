/** Lowers a module's terms, and their sums: `total`, `step_total` and `token_total`. */

import type { Span } from "../../base/source.js";
import { quote } from "../../base/wording.js";
import type { DeclarationOf, Level } from "../../parser/syntax.js";
import type { Graph, Node } from "../graph.js";
import { isFiner } from "../levels.js";
import { NUMBER } from "../types/type.js";
import {
  attemptAll,
  countExpression,
  fail,
  FAILED,
  memoize,
  moduleScope,
  type Scope,
} from "./context.js";
import { lowerAs } from "./expressions.js";
import { headOf, type Module } from "./modules.js";

export const TOTALS = ["total", "step_total", "token_total"] as const;
export type Total = (typeof TOTALS)[number];

const LEVEL_OF: Readonly<Record<Total, Level>> = {
  total: "episode",
  step_total: "step",
  token_total: "token",
};

/** Lowers a term at its own level. A group or batch term is repeated for each episode. */
export function lowerTerm(
  scope: Scope,
  module: Module,
  term: DeclarationOf<"reward" | "broken">,
  span: Span,
): Node {
  if (term.kind === "broken") throw FAILED;
  return memoize(scope, term, { name: `terms.${term.name.value}`, span }, () => {
    const value = lowerAs(moduleScope(module, scope.lowering), term.value, NUMBER);
    return scope.lowering.graph.repeat(value, "episode", headOf(term));
  });
}

export function lowerTotal(scope: Scope, module: Module, name: Total, span: Span): Node {
  const { graph } = scope.lowering;
  const terms = [...module.terms.values()];
  if (terms.length === 0) {
    const message = `${module.tree.source.path} has no \`reward\`, so it has no ${quote(name)}`;
    fail(scope, "name", message, { span });
  }
  return memoize(scope, `${module.prefix}${name}`, { name, span }, () => {
    const shares = attemptAll(
      terms.map((term) => () => {
        countExpression(scope, term.span);
        return termAtLevel(
          graph,
          lowerTerm(scope, module, term, span),
          LEVEL_OF[name],
          headOf(term),
        );
      }),
    );
    return shares.reduce((sum, share) => graph.arithmetic("add", [sum, share], span));
  });
}

/**
 * A term's reward at `level`. A finer term is summed, and a coarser one is paid on the last step or
 * token.
 */
export function termAtLevel(graph: Graph, term: Node, level: Level, span: Span): Node {
  if (term.level === level) return term;
  const type = NUMBER;
  if (isFiner(term.level, level)) {
    return graph.reduce("sum", [term, graph.constant(true, span)], { type, level }, span);
  }
  const index = graph.add({ op: "index", within: term.level }, [], { type, level }, span);
  const size = graph.add({ op: "size", of: level }, [], { type, level: term.level }, span);
  const last = graph.arithmetic("subtract", [size, graph.constant(1, span)], span);
  const isLast = graph.arithmetic("equal", [index, last], span);
  return graph.select(isLast, term, graph.constant(0, span), span);
}
