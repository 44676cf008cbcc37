/** Lowers named values: inputs, params, lets and primitives. */

import type { Span } from "../../base/source.js";
import { quote } from "../../base/wording.js";
import { SUMMARIES } from "../../builtins/logits.js";
import type { DeclarationOf, Expression } from "../../parser/syntax.js";
import { reachable } from "../dag.js";
import type { Node } from "../graph.js";
import { BOOL, CELL_TYPES, LOGITS, NUMBER, type Type } from "../types/type.js";
import { all, fail, FAILED, known, once, topOf, type Field, type Scope } from "./context.js";
import { lowerAs, lowerExpression } from "./expressions.js";
import { headOf, type Module } from "./modules.js";
import { expect, expectAtMost } from "./typing.js";

type Value = DeclarationOf<"input" | "param" | "let" | "primitive" | "broken">;

/** Lowers a value that `module` declares. `scope` and `span` are those of the reference to it. */
export function lowerNamed(scope: Scope, module: Module, declaration: Value, span: Span): Node {
  if (declaration.kind === "broken") throw FAILED;
  const { lowering } = scope;
  const demand = { name: declaration.name.value, span };
  if (declaration.kind === "input") {
    const field = known(lowering.fields.get(demand.name));
    return once(scope, field, demand, () =>
      lowerField(topOf(field.grader?.module ?? module, lowering), field),
    );
  }

  const node = once(scope, declaration, demand, () => {
    const top = topOf(module, lowering);
    const name = module.prefix + demand.name;
    const head = headOf(declaration);
    if (declaration.kind === "let") return lowerExpression(top, declaration.value).node;
    if (declaration.kind === "param") {
      return lowering.graph.add({ op: "param", name }, [], { type: NUMBER }, head);
    }
    const definition = lowerAs(top, declaration.value, ...CELL_TYPES);
    return lowering.graph.add({ op: "primitive", name }, [definition], definition, head);
  });
  const { keep } = scope;
  if (declaration.kind !== "let" || !keep) return node;

  // A `let` that `advantage` reads is lowered again with `keep` in scope, so that its baselines
  // also leave out dropped episodes.
  const key = `${module.prefix}${demand.name} among ${keep.id}`;
  const top = { ...topOf(module, lowering), keep };
  return once(scope, key, demand, () => lowerExpression(top, declaration.value).node);
}

function lowerField(scope: Scope, field: Field): Node {
  const { graph } = scope.lowering;
  const { name, span, level, grader } = field;
  if (field.type === LOGITS) {
    const typing = { ...field, type: NUMBER } as const;
    const parts = SUMMARIES.map((part) =>
      graph.add({ op: "summary", name, part }, [], typing, span),
    );
    return graph.logits(parts, span);
  }
  if (!grader) return graph.add({ op: "input", name }, [], field, span);

  const { where, args, name: callee } = grader.clause;
  const operands = all([
    () => graph.add({ op: "input", name }, [], field, span),
    () => graph.add({ op: "absent", name }, [], { type: BOOL, level }, span),
    () => (where ? lowerHandedOver(scope, field, where, [BOOL]) : graph.constant(true, span)),
    ...args.map((argument) => () => lowerHandedOver(scope, field, argument, CELL_TYPES)),
  ]);
  return graph.add({ op: "grade", name, grader: callee.value }, operands, field, callee.span);
}

/** Lowers an argument of a grader, or its `where` condition. */
function lowerHandedOver(
  scope: Scope,
  field: Field,
  expression: Expression,
  types: readonly Type[],
): Node {
  const operand = lowerExpression(scope, expression);
  const node = expect(scope, operand, ...types);
  expectAtMost(scope, operand, field.level, `what the grader of ${quote(field.name)} is given`);
  const other = reachable([node]).find((read) => read.op === "grade");
  if (other) {
    const message = `a grader cannot depend on another, and this reads ${quote(other.name)}`;
    fail(scope, "grader", message, { span: operand.span });
  }
  return node;
}
