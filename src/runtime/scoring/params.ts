/** Resolves a recipe's params for one call, and checks them against their ranges and the guards. */

import { error, RewardError, type Diagnostic } from "../../base/diagnostic.js";
import { showInterval, within } from "../../base/interval.js";
import { show } from "../../base/json.js";
import { didYouMean, listOf, quote } from "../../base/wording.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import {
  canonicalName,
  defaultsOf,
  type Guard,
  type Param,
  type Program,
} from "../../compiler/program.js";
import { MAX_ERRORS } from "../../parser/parse.js";
import { evaluateEach, uncomputed } from "../backends/reference/interpret.js";
import type { Column } from "../columns/columns.js";
import { countingTo, Shape } from "../columns/shape.js";

export type ParamValues = ReadonlyMap<string, number>;

export function setParams(
  program: Program,
  settings: Readonly<Record<string, unknown>>,
): ParamValues {
  const values = defaultsOf(program.params);
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  if (entries.length === 0) return values;

  const faults = entries.flatMap(([name, value]) => {
    const param = program.params.get(canonicalName(program, name) ?? name);
    if (!param) return [unknownParam(program, name)];
    values.set(param.name, value as number);
    return faultOf(param, value) ?? [];
  });
  if (faults.length === 0) faults.push(...brokenGuards(program.guards, values));
  if (faults.length > 0) throw new RewardError(faults);
  return values;
}

function unknownParam({ params }: Program, name: string): Diagnostic {
  const names = [...params.keys()];
  const all = names.length > 0 ? `it has ${listOf(names.map(quote), "and")}` : "it has none";
  return error("param", `the recipe has no param ${quote(name)}`, {
    hint: didYouMean(name, names) ?? all,
  });
}

function faultOf({ name, range, span }: Param, value: unknown): Diagnostic | undefined {
  const setting = `the param ${quote(name)} is set to ${show(value)}`;
  if (!Number.isFinite(value)) {
    return error("param", `${setting}, which is not a finite number`, { span });
  }
  if (within(value as number, range)) return undefined;
  return error("param", `${setting}, outside its range ${showInterval(range)}`, { span });
}

/** The values of nodes that depend on nothing but constants, params and perhaps `train.step`. */
export function evaluateFixed(
  nodes: readonly Node[],
  params: ParamValues,
  step = NaN,
): Map<Node, Column> {
  const columns = new Map<Node, Column>();
  for (const node of reachable(nodes)) {
    if (node.op === "param") columns.set(node, Float64Array.of(params.get(node.name)!));
    if (node.op === "trainStep") columns.set(node, Float64Array.of(step));
  }
  const none = countingTo(0);
  const empty = new Shape({ episode: none, step: none, token: none });
  evaluateEach(uncomputed(nodes, columns), columns, empty);
  return columns;
}

/**
 * Reports at most one broken guard for each place in the source, since more would say nothing new.
 */
export function brokenGuards(guards: readonly Guard[], params: ParamValues): Diagnostic[] {
  const conditions = evaluateFixed(
    guards.map(({ condition }) => condition),
    params,
  );
  const broken = new Map<string, Diagnostic>();
  for (const { condition, message, shown, span } of guards) {
    const place = `${span.start} ${span.source.path}`;
    if (conditions.get(condition)![0] || broken.has(place) || broken.size >= MAX_ERRORS) continue;
    const fixed = [...shown].filter(([, node]) => node.fixed);
    const columns = evaluateFixed(
      fixed.map(([, node]) => node),
      params,
    );
    const facts = fixed.map(([name, node]) => `${name} is ${show(columns.get(node)![0])}`);
    broken.set(place, error("guard", message, { span, label: listOf(facts, "and") }));
  }
  return [...broken.values()];
}
