/** A lowered recipe: the roots of its graph, and the names that users gave to things. */

import type { Interval } from "../base/interval.js";
import type { Source, Span } from "../base/source.js";
import type { Direction, Level, SyntaxTree } from "../parser/syntax.js";
import type { Node } from "./graph.js";
import type { Type } from "./types/type.js";

/** One field of the rollouts, however many modules declare it. */
export interface Input {
  readonly name: string;
  readonly level: Level;
  readonly type: Type;
  readonly optional: boolean;
  /** Where every declared range holds. */
  readonly range: Interval;
  readonly direction: Direction | undefined;
  readonly documentation: string;
  readonly span: Span;
}

export interface Param {
  readonly name: string;
  readonly value: number;
  readonly range: Interval;
  readonly span: Span;
}

export function defaultsOf(params: ReadonlyMap<string, Param>): Map<string, number> {
  return new Map([...params].map(([name, { value }]) => [name, value]));
}

export interface Primitive {
  readonly node: Node;
  readonly direction: Direction | undefined;
}

/** A value that a declaration singles out. */
export interface Declared {
  /** How messages call it, as in "term `outcome`". */
  readonly title: string;
  readonly node: Node;
  readonly span: Span;
}

/** A condition on constants and params, which has to hold before anything is scored. */
export interface Guard {
  readonly condition: Node;
  readonly message: string;
  /** The values to show when it fails. */
  readonly shown: ReadonlyMap<string, Node>;
  readonly span: Span;
}

/** How a module's params and primitives are called from outside the recipe. */
export interface Namespace {
  readonly tree: SyntaxTree;
  /** As in `base.`; empty for the recipe itself. */
  readonly prefix: string;
  readonly uses: ReadonlyMap<string, Namespace>;
}

/** The recipe, and then every module that it leads to, nearest first. */
export function modulesOf({ namespace }: Program): Namespace[] {
  const modules = new Set([namespace]);
  for (const { uses } of modules) for (const used of uses.values()) modules.add(used);
  return [...modules];
}

/** What scoring gives. Each is at episode level or finer. */
export interface Outputs {
  /** Summed over the episode. */
  readonly terms: ReadonlyMap<string, Declared>;
  readonly total: Declared;
  /** Only where a term is finer than the episode. */
  readonly stepTotal: Declared | undefined;
  readonly metrics: ReadonlyMap<string, Declared>;
  readonly keep: Declared;
  readonly advantage: Declared;
  readonly forecast: { readonly chunk: Node; readonly weight: Declared } | undefined;
}

export interface Program {
  readonly source: Source;
  readonly namespace: Namespace;
  readonly inputs: ReadonlyMap<string, Input>;
  readonly params: ReadonlyMap<string, Param>;
  readonly primitives: ReadonlyMap<string, Primitive>;
  readonly guards: readonly Guard[];
  readonly assumptions: readonly Declared[];
  readonly outputs: Outputs;
  /** Further values to compute, of any type, for a caller who reads them from the back end. */
  readonly probes: readonly Node[];
}

/** Causes before their effects, so that the first one that is not finite is the one to name. */
export function listOutputs(outputs: Outputs): Declared[] {
  const { terms, total, stepTotal, metrics, keep, advantage, forecast } = outputs;
  const listed = [...terms.values(), total, stepTotal, ...metrics.values(), keep, advantage];
  return [...listed, forecast?.weight].filter((output) => output !== undefined);
}

/** All that scoring has to compute. */
export function rootsOf(program: Program): Node[] {
  const declared = [...program.assumptions, ...listOutputs(program.outputs)];
  return [...declared.map(({ node }) => node), ...program.probes];
}

/**
 * A module may be reached by several paths, as `agent` and `base.agent`. This gives a dotted name
 * in the one spelling that `params` and `primitives` use, or nothing where no such module is used.
 */
export function canonicalName(program: Program, dotted: string): string | undefined {
  if (program.params.has(dotted) || program.primitives.has(dotted)) return dotted;
  const path = dotted.split(".");
  const name = path.pop()!;
  let namespace: Namespace | undefined = program.namespace;
  for (const alias of path) namespace = namespace?.uses.get(alias);
  return namespace && namespace.prefix + name;
}
