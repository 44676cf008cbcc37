/** Builds a program's outputs from a recipe's lowered declarations. */

import type { Span } from "../../base/source.js";
import { quote } from "../../base/wording.js";
import type { Declaration, DeclarationOf } from "../../parser/syntax.js";
import type { Graph, Node } from "../graph.js";
import { isFiner } from "../levels.js";
import type { Declared, Outputs } from "../program.js";
import { inlineCall } from "./calls.js";
import type { Scope } from "./context.js";
import { declarationsOf, headOf } from "./modules.js";
import { lowerTotal, termAtLevel } from "./terms.js";

export type DeclarationNodes = ReadonlyMap<Declaration, readonly Node[]>;

/** Outputs that read nothing from the rollouts, for a program that is run only for its probes. */
export function constantOutputs(graph: Graph, span: Span): Outputs {
  const constant = (value: number | boolean): Declared => {
    return { title: "", node: graph.repeat(graph.constant(value, span), "episode", span), span };
  };
  return {
    terms: new Map(),
    metrics: new Map(),
    stepTotal: undefined,
    forecast: undefined,
    total: constant(0),
    advantage: constant(0),
    keep: constant(true),
  };
}

export function lowerOutputs(scope: Scope, results: DeclarationNodes): Outputs {
  const { module, lowering } = scope;
  const { graph, core } = lowering;
  const output = (title: string, node: Node, span: Span): Declared => {
    return { title, node: graph.repeat(node, "episode", span), span };
  };
  const valueOf = (declaration: Declaration): Node => results.get(declaration)![0]!;
  const declaredOutput = (kind: "keep" | "advantage" | "forecast"): Declared | undefined => {
    const [declaration] = declarationsOf(module, kind);
    return declaration && output(quote(kind), valueOf(declaration), headOf(declaration));
  };
  const namedOutputs = (kind: "reward" | "metric", noun: string): Map<string, Declared> => {
    const entries = declarationsOf(module, kind).map((declaration) => {
      const [name, span, value] = [
        declaration.name.value,
        headOf(declaration),
        valueOf(declaration),
      ];
      const node = kind === "reward" ? termAtLevel(graph, value, "episode", span) : value;
      return [name, output(`the ${noun} ${quote(name)}`, node, span)] as const;
    });
    return new Map(entries);
  };

  const rewards = declarationsOf(module, "reward");
  const span = headOf(rewards[0]!);
  const total = output("`total`", lowerTotal(scope, module, "total", span), span);
  const stepTotal = rewards.some((reward) => isFiner(valueOf(reward).level, "episode"))
    ? output("`step_total`", lowerTotal(scope, module, "step_total", span), span)
    : undefined;

  const keep = declaredOutput("keep") ?? output("`keep`", graph.constant(true, span), span);
  const defaultAdvantage = (): Node => {
    const grpo = core.names.get("grpo") as DeclarationOf<"fn">;
    return inlineCall(scope, core, grpo, [total.node, undefined, keep.node], span);
  };
  const [forecast] = declarationsOf(module, "forecast");
  return {
    terms: namedOutputs("reward", "term"),
    metrics: namedOutputs("metric", "metric"),
    total,
    stepTotal,
    keep,
    advantage: declaredOutput("advantage") ?? output("`advantage`", defaultAdvantage(), span),
    forecast: forecast && {
      chunk: results.get(forecast)![1]!,
      weight: declaredOutput("forecast")!,
    },
  };
}
