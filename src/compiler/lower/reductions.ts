/** Lowers reductions: `mean(x per episode where c by key)` and `any(x for item in list)`. */

import { quote } from "../../base/wording.js";
import {
  reductionNamed,
  type AggregateName,
  type ReductionName,
} from "../../builtins/reductions.js";
import type { Expression, ExpressionOf, Tail } from "../../parser/syntax.js";
import type { Node } from "../graph.js";
import { finest, isFiner } from "../levels.js";
import {
  BOOL,
  CELL_TYPES,
  NAMED_TYPES,
  NUMBER,
  TEXT,
  TEXT_LIST,
  type Type,
} from "../types/type.js";
import { attempt, attemptAll, fail, orFail, userSpan, type Scope } from "./context.js";
import { restrictToEpisode } from "./episodes.js";
import { lowerAs, lowerCondition } from "./expressions.js";

type Call = ExpressionOf<"call">;

function lowerElement(scope: Scope, reducer: ReductionName, { args }: Call): Node {
  const { takes } = reductionNamed(reducer);
  return lowerAs(scope, args[0]!.value, ...(takes === "any" ? CELL_TYPES : [NAMED_TYPES[takes]]));
}

function resultType(reducer: ReductionName, element: Node): Type {
  return reductionNamed(reducer).gives === "number" ? NUMBER : element.type;
}

export function lowerReduction(scope: Scope, call: Call, tail: Tail, reducer: ReductionName): Node {
  const { args, span } = call;
  if (args.length > 1 || args[0]!.name) {
    fail(scope, "reduction", `${quote(reducer)} reduces one value, given without a name`, { span });
  }
  if (scope.insideList) {
    fail(scope, "reduction", "a reduction over a list cannot hold another reduction", {
      span,
      hint: "compute it first, with `let`",
    });
  }
  if (tail.kind === "per") {
    const node = lowerOverLevel(scope, call, tail, reducer);
    const { keep, module, lowering } = scope;
    const per = tail.level.value;
    if (keep && module !== lowering.core && isFiner("episode", per)) {
      lowering.baselines.push({ node, per, span: userSpan(scope, span) });
    }
    return node;
  }
  if (reducer === "rank") fail(scope, "reduction", "`rank` cannot run over a list", { span });
  return lowerOverList(scope, call, tail, reducer);
}

function lowerOverLevel(
  scope: Scope,
  call: Call,
  tail: Extract<Tail, { kind: "per" }>,
  reducer: ReductionName,
): Node {
  const { graph } = scope.lowering;
  const span = userSpan(scope, call.span);
  const [element, where, key] = attemptAll([
    () => lowerElement(scope, reducer, call),
    () => lowerCondition(scope, tail.where, span),
    () => (tail.by ? lowerKey(scope, tail.by) : graph.constant(0, span)),
  ]);

  const per = tail.level.value;
  const level = finest([element.level, where.level, key.level]);
  if (!isFiner(level, per)) {
    fail(
      scope,
      "level",
      `there is nothing to reduce per ${per}: this has one value for each ${level}`,
      {
        span: call.span,
        hint: "`per` names a level that is coarser than the value's",
      },
    );
  }
  const value = graph.repeat(element, level, span);
  const type = resultType(reducer, element);
  if (tail.by || reducer === "rank") {
    return graph.add({ op: "partition", reducer, per }, [value, where, key], { type }, span);
  }
  const [unit, kept] = restrictToEpisode(scope, per, [value, where], span);
  return graph.reduce(reducer, [value, kept], { type, level: unit }, span);
}

function lowerKey(scope: Scope, expression: Expression): Node {
  const key = lowerAs(scope, expression, NUMBER, BOOL, TEXT);
  if (key.type !== TEXT) return key;
  return scope.lowering.graph.add({ op: "key" }, [key], { type: NUMBER }, key.span);
}

function lowerOverList(
  scope: Scope,
  call: Call,
  tail: Extract<Tail, { kind: "for" }>,
  reducer: AggregateName,
): Node {
  const { graph } = scope.lowering;
  const span = userSpan(scope, call.span);
  const list = attempt(() => lowerAs(scope, tail.list, TEXT_LIST));
  const item = list && graph.add({ op: "item" }, [list], { type: TEXT }, span);
  const locals = new Map(scope.locals).set(tail.item.value, item);
  const inside = { ...scope, locals, insideList: true };
  const [value, where] = attemptAll([
    () => lowerElement(inside, reducer, call),
    () => lowerCondition(inside, tail.where, span),
  ]);

  const typing = { type: resultType(reducer, value) };
  return graph.overList(reducer, [orFail(list), value, where], typing, span);
}
