/** What a file says to the checker, beside what it computes. */

import { quote } from "../../base/wording.js";
import type { Declaration, Name } from "../../parser/syntax.js";
import { reachable } from "../dag.js";
import type { Graph, Node } from "../graph.js";
import type { Declared, Program } from "../program.js";
import type { Baseline, Scope } from "./context.js";
import { declarationsOf, headOf, type Named } from "./modules.js";
import type { Results } from "./outputs.js";
import { spelling } from "./typing.js";

export interface Specification {
  /** A module's has no terms. */
  readonly program: Program;
  /** Each at its own level, and not yet summed over the episode. */
  readonly terms: ReadonlyMap<string, Declared>;
  readonly goal: Declared | undefined;
  readonly requirements: readonly Declared[];
  /** Otherwise the advantage is `grpo` of `total` among the kept episodes. */
  readonly hasOwnAdvantage: boolean;
  readonly baselines: readonly Baseline[];
  /** The rules that its `allow` lines name. */
  readonly allowed: readonly Name[];
  /** Its own declarations that nothing but a test refers to. */
  readonly unmentioned: readonly Named[];
  /** The values of each declaration of each module, for printing with the recipe's own names. */
  readonly results: Results;
  readonly callNames: ReadonlyMap<Node, string>;
  /** For a caller who adds nodes of its own. */
  readonly graph: Graph;
}

export function specify(scope: Scope, results: Results, program: Program): Specification {
  const { module, lowering } = scope;
  const declared = (declaration: Declaration, title: string, span = declaration.span): Declared => {
    return { title, node: results.get(declaration)![0]!, span };
  };
  const [goal] = declarationsOf(module, "goal");
  const terms = declarationsOf(module, "reward").map((term) => {
    return [term.name.value, declared(term, quote(term.name.value), headOf(term))] as const;
  });
  const inAdvantage = new Set(reachable([program.outputs.advantage.node]));
  return {
    program,
    terms: new Map(terms),
    goal: goal && declared(goal, spelling(goal.value.span)),
    requirements: declarationsOf(module, "require").map((requirement) =>
      declared(requirement, spelling(requirement.value.span)),
    ),
    hasOwnAdvantage: declarationsOf(module, "advantage").length > 0,
    baselines: lowering.baselines.filter(({ node }) => inAdvantage.has(node)),
    allowed: declarationsOf(module, "allow").map(({ rule }) => rule),
    unmentioned: [...module.names.values()].filter((named) => !lowering.mentioned.has(named)),
    results,
    callNames: lowering.calls,
    graph: lowering.graph,
  };
}

/** The `require` lines that setting a param can break, each with the params that it reads. */
export function requirementsOnParams({
  requirements,
  program,
  allowed,
}: Specification): (Declared & { readonly params: readonly string[] })[] {
  if (allowed.some(({ value }) => value === "require_failed")) return [];
  // A proof rests on the assumptions, so their params count too.
  const assumed = program.assumptions.map(({ node }) => node);
  return requirements.flatMap((requirement) => {
    const read = reachable([requirement.node, ...assumed]);
    const params = read.flatMap((node) => (node.op === "param" ? node.name : []));
    return params.length > 0 ? { ...requirement, params } : [];
  });
}
