/**
 * The state of one lowering, and how it fails. A faulty expression reports its error and throws
 * `FAILED`. Whatever depends on it then fails in silence, while `all` lets its siblings go on, so
 * each mistake is reported once and none hides another.
 */

import type { Code } from "../../base/codes.js";
import { error, type Details, type Diagnostic } from "../../base/diagnostic.js";
import { placeOf, type Span } from "../../base/source.js";
import { counted, quote } from "../../base/wording.js";
import { MAX_ERRORS } from "../../parser/parse.js";
import type { Declaration, GraderClause, Level } from "../../parser/syntax.js";
import type { Graph, Node } from "../graph.js";
import type { Guard, Input, Outputs } from "../program.js";
import type { Module } from "./modules.js";

const MAX_NODES = 20_000;
/** Expressions visited, with a function's body counted at each call. */
const MAX_EXPANSION = 200_000;
/** Expressions inside expressions, through names and calls too. */
const MAX_DEPTH = 500;

export const FAILED = Symbol("failed");

/** Ends the whole lowering. */
export class Exhausted extends Error {}

export interface Field extends Input {
  readonly grader: { readonly clause: GraderClause; readonly module: Module } | undefined;
}

/** A reduction over a group or a batch that a recipe writes itself, within `advantage`. */
export interface Baseline {
  readonly node: Node;
  readonly per: Level;
  readonly span: Span;
}

export interface Lowering {
  readonly graph: Graph;
  readonly core: Module;
  /** An input whose declarations disagree is left out. */
  readonly fields: ReadonlyMap<string, Field>;
  readonly diagnostics: Diagnostic[];
  readonly guards: Guard[];
  readonly baselines: Baseline[];
  readonly results: Map<unknown, unknown>;
  /** The declarations that a name has referred to, outside of tests. */
  readonly mentioned: Set<Declaration>;
  /** What calls gave, and what they were given, by the names that the function has for them. */
  readonly calls: Map<Node, string>;
  /** What is being lowered, outermost first, each with its name. */
  readonly pending: Map<unknown, string>;
  visited: number;
  depth: number;
}

/** Where an expression stands. */
export interface Scope {
  readonly lowering: Lowering;
  readonly module: Module;
  /** Arguments and list items. An argument is unknown while a body is checked on its own. */
  readonly locals: ReadonlyMap<string, Node | undefined>;
  /** The outermost call that is being expanded. */
  readonly call?: { readonly name: string; readonly span: Span };
  readonly insideList?: boolean;
  /** Within the `advantage` of a file that has a `keep`: its value, for `in_baseline`. */
  readonly keep?: Node;
  readonly test?: TestScope;
}

export interface TestScope {
  /** The names of its episodes, in order. */
  readonly episodes: readonly string[];
  readonly outputs: Outputs | undefined;
  /** For each step or token value of one episode, the condition that picks the episode. */
  readonly marks: Map<Node, Node>;
}

export function topOf(module: Module, lowering: Lowering): Scope {
  return { lowering, module, locals: new Map() };
}

/** The place that the user wrote for what stands at `span`. */
export function siteOf(scope: Scope, span: Span): Span {
  return scope.call?.span ?? span;
}

/** A body was checked before it was expanded, so what fails in it now is the fault of the call. */
export function fail(
  scope: Scope,
  code: Code,
  message: string,
  details: Details & { span: Span },
): never {
  const { call, lowering } = scope;
  // One wrong argument may break the body in many places.
  if (call && lowering.diagnostics.at(-1)?.span === call.span) throw FAILED;
  const moved = call && {
    message: `in this call of ${quote(call.name)}: ${message}`,
    span: call.span,
    label: undefined,
    notes: [`found at ${placeOf(details.span)}`],
  };
  lowering.diagnostics.push({ ...error(code, message, details), ...moved });
  if (lowering.diagnostics.length >= MAX_ERRORS) throw new Exhausted();
  throw FAILED;
}

export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (thrown) {
    if (thrown === FAILED) return undefined;
    throw thrown;
  }
}

export function known<Value>(value: Value | undefined): Value {
  if (value === undefined) throw FAILED;
  return value;
}

/** Does all of the work, and only then fails if any of it did. */
export function all<const Results extends readonly unknown[]>(work: {
  readonly [Index in keyof Results]: () => Results[Index];
}): Results {
  return work.map(attempt).map(known) as unknown as Results;
}

/** Does the work for `key` on first demand, and refuses a demand that comes from within it. */
export function once<Result>(
  scope: Scope,
  key: unknown,
  demand: { readonly name: string; readonly span: Span },
  work: () => Result,
): Result {
  const { results, pending } = scope.lowering;
  if (pending.has(key)) {
    const chain = [...pending.values()].slice([...pending.keys()].indexOf(key));
    const path = [...chain, demand.name].map(quote).join(" → ");
    fail(scope, "cycle", `${quote(demand.name)} depends on itself: ${path}`, { span: demand.span });
  }
  if (!results.has(key)) {
    pending.set(key, demand.name);
    results.set(key, attempt(work));
    pending.delete(key);
  }
  return known(results.get(key) as Result | undefined);
}

/** Counts one more expression against the limits. */
export function spend(scope: Scope, span: Span): void {
  const { lowering } = scope;
  const excess = excessOf(lowering, ++lowering.visited);
  if (!excess) return;
  lowering.diagnostics.push(error("limit", excess, { span: siteOf(scope, span) }));
  throw new Exhausted();
}

function excessOf({ graph, depth }: Lowering, visited: number): string | undefined {
  if (depth > MAX_DEPTH) return `names and calls here nest more than ${MAX_DEPTH} deep`;
  if (graph.size > MAX_NODES) return `the recipe has more than ${counted(MAX_NODES, "operation")}`;
  if (visited <= MAX_EXPANSION) return undefined;
  return `the recipe expands to more than ${counted(MAX_EXPANSION, "expression")}`;
}
