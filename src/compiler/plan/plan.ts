/** Typed graph to fused plan: which loops run, in which order, over which columns. */

import type { Interval } from "../../base/interval.js";
import type { Level } from "../../parser/syntax.js";
import type { Node } from "../graph.js";
import { listOutputs, rootsOf, type Program } from "../program.js";
import { rangeOf } from "../ranges.js";
import { allowedRange } from "../sources.js";
import { BOOL, isNumeric, NUMBER } from "../types/type.js";
import { MAX_COUNT } from "./facts.js";
import { chooseColumns } from "./fusion.js";
import { CPU } from "./machine.js";
import { isConstant, PlanBuilder, type PlanNode, type ValueOf } from "./nodes.js";
import { schedule } from "./schedule.js";
import { asColumn, column, translate } from "./translate.js";

/** One loop over the elements of a level, or over a window of each episode's steps. */
export interface Loop {
  readonly window: readonly [from: PlanNode, to: PlanNode] | undefined;
  /** The nodes that the loop stores: element-wise results, and folds into coarser levels. */
  readonly columns: readonly PlanNode[];
  /**
   * Conditions that valid inputs and outputs meet. A kernel reports a failure, but not which one.
   */
  readonly checks: readonly PlanNode[];
}

/** One traversal of a level: some loops that share their outer loops, or one scan. */
export type Pass = { readonly level: Level } & (
  | { readonly kind: "loops"; readonly loops: readonly Loop[] }
  | { readonly kind: "scan"; readonly scan: ValueOf<"scan"> }
);

/** In a `groups` stage no group reads another, so groups may run in parallel. */
export type KernelStage = { readonly kind: "batch" | "groups"; readonly passes: readonly Pass[] };
export type HostStage = { readonly kind: "host"; readonly values: readonly ValueOf<"host">[] };
export type Stage = KernelStage | HostStage;

export interface Plan {
  /** The slot of each numeric column. Texts and lists have no slot, because the host holds them. */
  readonly slots: ReadonlyMap<PlanNode, number>;
  readonly sources: ReadonlyMap<Node, PlanNode>;
  /** The column of each output and assumption. */
  readonly results: ReadonlyMap<Node, PlanNode>;
  readonly stages: readonly Stage[];
}

/** The plan that computes a program's outputs from the columns of `sourceNodes`. */
export function plan(program: Program, sourceNodes: readonly Node[], machine = CPU): Plan {
  const values = new PlanBuilder(machine);
  const roots = rootsOf(program);
  const translated = translate(values, roots, new Set(sourceNodes), modestyIn(program));
  const sources = new Map(sourceNodes.map((node) => [node, column(values, "source", node, [])]));
  const results = new Map(
    roots.map((node) => [node, asColumn(values, node, translated.get(node)!)]),
  );

  const terms = new Set(program.outputs.terms.values());
  const conditions = [
    ...[...sources].flatMap(([node, value]) => isSound(values, program, node, value) ?? []),
    ...program.assumptions.map(({ node }) => translated.get(node)!),
    // A term that is not finite shows in the total.
    ...listOutputs(program.outputs)
      .filter((output) => !terms.has(output) && output.node.type === NUMBER)
      .map(({ node }) =>
        values.apply("less", values.apply("abs", translated.get(node)!), Infinity),
      ),
  ];
  const checks = [...new Set(conditions)].filter((check) => !isConstant(check, 1));

  const stored = chooseColumns([...sources.values(), ...results.values()], checks);
  const numeric = [...stored].filter(({ kind }) => kind !== "opaque").sort((a, b) => a.id - b.id);
  const slots = new Map(numeric.map((value, slot) => [value, slot]));
  return { slots, sources, results, stages: schedule(stored, checks) };
}

/**
 * Returns a test of whether no sum over a node can overflow. The bounds may rely on the inputs'
 * ranges, which are checked, but not on params, which may be set to anything.
 */
function modestyIn({ inputs }: Program): (node: Node) => boolean {
  const known = new Map<Node, Interval>();
  return (node) => {
    const { low, high } = rangeOf(node, { inputs, params: new Map() }, known);
    return Math.max(-low, high) * MAX_COUNT < Infinity;
  };
}

/** The condition that a source column is within its declared range, if it has one. */
function isSound(
  values: PlanBuilder,
  program: Program,
  node: Node,
  x: PlanNode,
): PlanNode | undefined {
  const range = allowedRange(program, node);
  if (!range || !isNumeric(node)) return undefined;
  const allowed = node.type === BOOL ? isZeroOrOne(values, x) : isWithin(values, x, range);
  return node.optional ? values.apply("or", allowed, values.apply("unequal", x, x)) : allowed;
}

function isZeroOrOne(values: PlanBuilder, x: PlanNode): PlanNode {
  return values.apply("or", values.apply("equal", x, 0), values.apply("equal", x, 1));
}

function isWithin(values: PlanBuilder, x: PlanNode, { low, high }: Interval): PlanNode {
  if (low === -high) return values.apply("atMost", values.apply("abs", x), high);
  return values.apply("and", values.apply("atMost", low, x), values.apply("atMost", x, high));
}
