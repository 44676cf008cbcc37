/** Builds a program's outputs from a recipe's lowered declarations. */

import type { Span } from "../../base/source.js";
import { quote } from "../../base/wording.js";
import type { Declaration, DeclarationOf, Located, Verdict } from "../../parser/syntax.js";
import { reachable } from "../dag.js";
import type { Graph, Node } from "../graph.js";
import { isFiner } from "../levels.js";
import { listOutputs, type Declared, type Outputs } from "../program.js";
import { inlineCall } from "./calls.js";
import { attemptAll, fail, type Field, type Scope } from "./context.js";
import { declarationsOf, headOf, settingOf } from "./modules.js";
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
    verdictAdvantages: new Map(),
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
  const settingOutput = (declaration: Declaration): Declared =>
    output(quote(settingOf(declaration)), valueOf(declaration), headOf(declaration));
  const declaredOutput = (kind: "keep" | "advantage" | "forecast"): Declared | undefined => {
    const [declaration] = declarationsOf(module, kind);
    return declaration && settingOutput(declaration);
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
  const verdicts = declarationsOf(module, "verdictAdvantage");
  const outputs = {
    terms: namedOutputs("reward", "term"),
    metrics: namedOutputs("metric", "metric"),
    total,
    stepTotal,
    keep,
    advantage: declaredOutput("advantage") ?? output("`advantage`", defaultAdvantage(), span),
    verdictAdvantages: new Map(verdicts.map((line) => [line.verdict.value, settingOutput(line)])),
    forecast: forecast && {
      chunk: results.get(forecast)![1]!,
      weight: declaredOutput("forecast")!,
    },
  };
  attemptAll(
    verdicts.map(
      ({ verdict }) =>
        () =>
          expectVerdictRead(scope, verdict, outputs),
    ),
  );
  return outputs;
}

/** A policy gives a verdict only if the recipe reads it, as a step's input without a grader. */
function expectVerdictRead(
  scope: Scope,
  { value: name, span }: Located<Verdict>,
  outputs: Outputs,
): Field {
  const field = scope.lowering.fields.get(name);
  const read = reachable(listOutputs(outputs).map(({ node }) => node));
  const isRead = read.some((node) => node.op === "input" && node.name === name);
  if (isRead && field!.level === "step" && !field!.grader) return field!;
  fail(
    scope,
    "name",
    `the recipe does not read the policy's ${quote(name)}, so that verdict is never given`,
    {
      span,
      hint: isRead
        ? `the policy's ${quote(name)} is an input at step level, without a grader`
        : `read ${quote(`self_eval.${name}`)} in a term, a metric or an advantage, or remove this line`,
    },
  );
}
