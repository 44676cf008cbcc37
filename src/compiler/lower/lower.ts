/** Syntax tree to typed graph: names, types and levels. */

import { error, type Diagnostic } from "../../parser/diagnostic.js";
import { MAX_ERRORS, type Parsed } from "../../parser/parse.js";
import type { Span } from "../../parser/source.js";
import type { Declaration, DeclarationOf } from "../../parser/syntax.js";
import { quote } from "../../parser/wording.js";
import { Graph, type Node } from "../graph.js";
import { isFiner } from "../levels.js";
import type { Declared, Guard, Outputs, Param, Primitive, Program } from "../program.js";
import { expand } from "./calls.js";
import { attempt, Exhausted, topOf, type Lowering, type Scope } from "./context.js";
import { lowerDeclaration, toParam } from "./declarations.js";
import { collectFields } from "./fields.js";
import { declarationsOf, headOf, loadModules, type Loader, type Module } from "./modules.js";
import { lowerTotal, shareOf } from "./terms.js";
import { spelling } from "./typing.js";

export interface Lowered {
  /** There is one only where there are no errors. */
  readonly program: Program | undefined;
  /** These two are there in any case, so that one run can report broken guards as well. */
  readonly guards: readonly Guard[];
  readonly params: ReadonlyMap<string, Param>;
  readonly diagnostics: readonly Diagnostic[];
}

type Results = ReadonlyMap<Declaration, readonly Node[]>;

export function lower(parsed: Parsed, load: Loader): Lowered {
  const diagnostics: Diagnostic[] = [];
  const { used, core } = loadModules(parsed, load, diagnostics);
  const lowering: Lowering = {
    ...{ graph: new Graph(), core, fields: collectFields(used, diagnostics) },
    ...{ diagnostics, guards: [], results: new Map(), pending: new Map(), visited: 0, depth: 0 },
  };
  const params = new Map(
    used
      .flatMap((module) =>
        declarationsOf(module, "param").map((found) => toParam(module, found, diagnostics)),
      )
      .map((param) => [param.name, param]),
  );

  let program: Program | undefined;
  try {
    program = lowerProgram(lowering, used, params);
  } catch (thrown) {
    if (!(thrown instanceof Exhausted)) throw thrown;
  }
  return {
    program,
    guards: lowering.guards,
    params,
    diagnostics: diagnostics.slice(0, MAX_ERRORS),
  };
}

/** Names go first, so that a long chain of them is met from its start. Then terms, then the rest. */
const TURNS: Partial<Record<Declaration["kind"], number>> = {
  input: 0,
  param: 0,
  let: 0,
  primitive: 0,
  fn: 0,
  reward: 1,
};

function lowerDeclarations(
  lowering: Lowering,
  modules: readonly Module[],
  params: ReadonlyMap<string, Param>,
): Results {
  const results = new Map<Declaration, readonly Node[]>();
  const turnOf = ({ kind }: Declaration): number => TURNS[kind] ?? 2;
  for (const turn of [0, 1, 2]) {
    for (const module of modules) {
      const scope = topOf(module, lowering);
      for (const declaration of module.tree.declarations.filter(
        (found) => turnOf(found) === turn,
      )) {
        const guards = lowering.guards.length;
        results.set(declaration, attempt(() => lowerDeclaration(scope, declaration, params)) ?? []);
        // A used file's `advantage` and the like are checked, but do not apply.
        if (turn === 2 && module !== modules[0] && declaration.kind !== "assume") {
          lowering.guards.length = guards;
        }
      }
    }
  }
  return results;
}

function lowerProgram(
  lowering: Lowering,
  modules: readonly Module[],
  params: ReadonlyMap<string, Param>,
): Program | undefined {
  const results = lowerDeclarations(lowering, modules, params);
  if (lowering.diagnostics.length > 0) return undefined;

  const recipe = modules[0]!;
  const { source } = recipe.tree;
  if (recipe.terms.size === 0) {
    lowering.diagnostics.push(
      error("module", "this file has no `reward`, so it is a module and cannot be scored", {
        span: { source, start: 0, end: 0 },
        hint: "add a term, as in `reward outcome = agent.success`",
      }),
    );
    return undefined;
  }

  const primitives = new Map<string, Primitive>();
  const assumptions: Declared[] = [];
  for (const [declaration, [node]] of results) {
    if (declaration.kind === "primitive" && node?.op === "primitive") {
      primitives.set(node.name, { node, direction: declaration.direction });
    } else if (declaration.kind === "assume") {
      assumptions.push({ title: spelling(declaration.span), node: node!, span: declaration.span });
    }
  }
  const outputs = lowerOutputs(topOf(recipe, lowering), results);
  return {
    source,
    namespace: recipe,
    inputs: lowering.fields,
    params,
    primitives,
    guards: lowering.guards,
    assumptions,
    outputs,
  };
}

function lowerOutputs(scope: Scope, results: Results): Outputs {
  const { module, lowering } = scope;
  const { graph, core } = lowering;
  const output = (title: string, node: Node, span: Span): Declared => {
    return { title, node: graph.repeat(node, "episode", span), span };
  };
  const valueOf = (declaration: Declaration): Node => results.get(declaration)![0]!;
  const written = (kind: "keep" | "advantage" | "forecast"): Declared | undefined => {
    const [declaration] = declarationsOf(module, kind);
    return declaration && output(quote(kind), valueOf(declaration), headOf(declaration));
  };
  const labelled = (kind: "reward" | "metric", noun: string): Map<string, Declared> => {
    const entries = declarationsOf(module, kind).map((declaration) => {
      const [name, span, value] = [
        declaration.name.value,
        headOf(declaration),
        valueOf(declaration),
      ];
      const node = kind === "reward" ? shareOf(graph, value, "episode", span) : value;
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

  const keep = written("keep") ?? output("`keep`", graph.constant(true, span), span);
  const amongKept = (): Node => {
    const grpo = core.names.get("grpo") as DeclarationOf<"fn">;
    return expand(scope, core, grpo, [total.node, undefined, keep.node], span);
  };
  const [forecast] = declarationsOf(module, "forecast");
  return {
    ...{ terms: labelled("reward", "term"), metrics: labelled("metric", "metric") },
    ...{ total, stepTotal, keep },
    advantage: written("advantage") ?? output("`advantage`", amongKept(), span),
    forecast: forecast && { chunk: results.get(forecast)![1]!, weight: written("forecast")! },
  };
}
