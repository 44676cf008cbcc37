/** Lowers and type-checks each kind of declaration, whether or not anything uses it. */

import { error, type Diagnostic } from "../../base/diagnostic.js";
import { showInterval, UNBOUNDED, within } from "../../base/interval.js";
import { quote } from "../../base/wording.js";
import type { Declaration, DeclarationOf } from "../../parser/syntax.js";
import type { Node } from "../graph.js";
import { defaultsOf, type Param } from "../program.js";
import { rangeOf } from "../ranges.js";
import { tolerantAssumption } from "../tolerance.js";
import { BOOL, isNumeric, NUMBER } from "../types/type.js";
import { expectCount } from "./builtins.js";
import { checkFunction } from "./calls.js";
import { attempt, attemptAll, fail, memoize, type Scope } from "./context.js";
import { lowerAs, lowerExpression } from "./expressions.js";
import { emptyRange } from "./fields.js";
import { declarationsOf, headOf, settingOf, type Module } from "./modules.js";
import { lowerNamed } from "./named.js";
import { lowerTerm } from "./terms.js";
import { expect, expectAtMost } from "./typing.js";

/**
 * The nodes of a declaration: its value if it has one, and then the k of a `forecast` or the exact
 * condition of an `assume`.
 */
export function lowerDeclaration(
  scope: Scope,
  declaration: Declaration,
  params: ReadonlyMap<string, Param>,
): readonly Node[] {
  const { module } = scope;
  const head = headOf(declaration);
  switch (declaration.kind) {
    case "input":
    case "param":
    case "let":
      return [lowerNamed(scope, module, declaration, head)];
    case "primitive":
      return [lowerPrimitive(scope, declaration)];
    case "fn":
      checkFunction(scope, module, declaration, head);
      return [];
    case "reward":
      return [lowerTerm(scope, module, declaration, head)];
    case "metric":
      return [lowerAs(scope, declaration.value, NUMBER, BOOL)];
    case "advantage":
      return [lowerAs(advantageScope(scope), declaration.value, NUMBER)];
    case "verdictAdvantage":
      return [lowerVerdictAdvantage(scope, declaration)];
    case "assume": {
      const condition = lowerAs(scope, declaration.value, BOOL);
      return [tolerantAssumption(scope.lowering.graph, condition), condition];
    }
    case "require":
      return [lowerAs(scope, declaration.value, BOOL)];
    case "keep":
      return [lowerKeep(scope, declaration)];
    case "goal":
      return [lowerGoal(scope, declaration, params)];
    case "forecast":
      return lowerForecast(scope, declaration);
    case "use":
    case "allow":
    case "test":
    case "broken":
      return [];
  }
}

export function toParam(
  module: Module,
  declaration: DeclarationOf<"param">,
  diagnostics: Diagnostic[],
): Param {
  const name = module.prefix + declaration.name.value;
  const { value, span } = declaration.value;
  const range = declaration.range?.value ?? UNBOUNDED;
  const outside = `the param ${quote(name)} is ${value}, outside its range ${showInterval(range)}`;
  const problem = within(value, range)
    ? undefined
    : (emptyRange(declaration.range) ?? error("range", outside, { span }));
  if (problem) diagnostics.push(problem);
  return { name, value, range, span: headOf(declaration) };
}

function lowerPrimitive(scope: Scope, declaration: DeclarationOf<"primitive">): Node {
  const span = headOf(declaration);
  const node = lowerNamed(scope, scope.module, declaration, span);
  if (declaration.direction && !isNumeric(node)) {
    fail(scope, "type", `only a number or a bool can be ${quote(declaration.direction)}`, { span });
  }
  return node;
}

function lowerKeep(scope: Scope, declaration: DeclarationOf<"keep">): Node {
  return memoize(scope, declaration, { name: "keep", span: declaration.span }, () => {
    const operand = lowerExpression(scope, declaration.value);
    const node = expect(scope, operand, BOOL);
    expectAtMost(scope, operand, "episode", "`keep`");
    return node;
  });
}

/** The scope of an advantage, in which `in_baseline` is the value of `keep`. */
function advantageScope(scope: Scope): Scope {
  const [declaration] = declarationsOf(scope.module, "keep");
  const keep = declaration && attempt(() => lowerKeep(scope, declaration));
  return { ...scope, keep };
}

function lowerVerdictAdvantage(scope: Scope, declaration: DeclarationOf<"verdictAdvantage">): Node {
  const operand = lowerExpression(advantageScope(scope), declaration.value);
  expectAtMost(scope, operand, "step", quote(settingOf(declaration)));
  return expect(scope, operand, NUMBER);
}

function lowerGoal(
  scope: Scope,
  { value }: DeclarationOf<"goal">,
  params: ReadonlyMap<string, Param>,
): Node {
  const node = lowerAs(scope, value, NUMBER, BOOL);
  const { span } = value;
  if (!["input", "grade", "primitive"].includes(node.op) || node.level !== "episode") {
    fail(scope, "goal", "the goal must be an input or a primitive at episode level", {
      span,
      hint: "name it first, as in `primitive solved = …`",
    });
  }
  const { low, high } = rangeOf(node, {
    inputs: scope.lowering.fields,
    params: defaultsOf(params),
  });
  if (!Number.isFinite(low) || !Number.isFinite(high)) {
    fail(scope, "goal", "a goal that is a number needs a range with two finite ends", {
      span,
      hint: node.op === "primitive" ? "bound it, as in `clip(x, 0, 1)`" : "declare it `in [0, 1]`",
    });
  }
  return node;
}

function lowerForecast(scope: Scope, { chunk, value }: DeclarationOf<"forecast">): readonly Node[] {
  const lowerWeight = (): Node => {
    const weight = lowerExpression(scope, value);
    expectAtMost(scope, weight, "step", "the weight of `forecast`");
    return expect(scope, weight, NUMBER);
  };
  const lowerChunk = (): Node => {
    const what = "the k of `forecast`";
    const count = expectCount(scope, lowerExpression(scope, chunk), what, chunk.span);
    if (!count.fixed) {
      fail(scope, "type", `${what} must be a constant or a param`, { span: chunk.span });
    }
    return count;
  };
  return attemptAll([lowerWeight, lowerChunk]);
}
