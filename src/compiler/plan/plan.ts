/** Typed graph to fused plan: which loops run, in which order, over which columns. */

import type { Interval } from "../../base/interval.js";
import type { Node } from "../graph.js";
import { listOutputs, rootsOf, type Program } from "../program.js";
import { rangeOf } from "../ranges.js";
import { allowedRange } from "../sources.js";
import { BOOL, isNumeric, NUMBER } from "../types/type.js";
import { MAX_COUNT } from "./facts.js";
import { chooseColumns } from "./fusion.js";
import { CPU } from "./machine.js";
import { isConstant, PlanBuilder, type PlanNode } from "./nodes.js";
import { schedule } from "./schedule.js";
import type { Stage } from "./stages.js";
import { asColumn, column, translate } from "./translate.js";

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
  const builder = new PlanBuilder(machine);
  const roots = rootsOf(program);
  const translated = translate(builder, roots, new Set(sourceNodes), overflowTest(program));
  const sources = new Map(sourceNodes.map((node) => [node, column(builder, "source", node, [])]));
  const results = new Map(
    roots.map((node) => [node, asColumn(builder, node, translated.get(node)!)]),
  );

  const terms = new Set(program.outputs.terms.values());
  const conditions = [
    ...[...sources].flatMap(
      ([node, planNode]) => rangeCheck(builder, program, node, planNode) ?? [],
    ),
    ...program.assumptions.map(({ node }) => translated.get(node)!),
    // A term that is not finite shows in the total.
    ...listOutputs(program.outputs)
      .filter((output) => !terms.has(output) && output.node.type === NUMBER)
      .map(({ node }) =>
        builder.apply("less", builder.apply("abs", translated.get(node)!), Infinity),
      ),
  ];
  const checks = [...new Set(conditions)].filter((check) => !isConstant(check, 1));

  const stored = chooseColumns([...sources.values(), ...results.values()], checks);
  const numeric = [...stored].filter(({ kind }) => kind !== "host").sort((a, b) => a.id - b.id);
  const slots = new Map(numeric.map((planNode, slot) => [planNode, slot]));
  return { slots, sources, results, stages: schedule(stored, checks) };
}

/**
 * Returns a test of whether no sum over a node can overflow. The bounds may rely on the inputs'
 * ranges, which are checked, but not on params, which may be set to anything.
 */
function overflowTest({ inputs }: Program): (node: Node) => boolean {
  const known = new Map<Node, Interval>();
  return (node) => {
    const { low, high } = rangeOf(node, { inputs, params: new Map() }, known);
    return Math.max(-low, high) * MAX_COUNT < Infinity;
  };
}

/** The condition that a source column is within its declared range, if it has one. */
function rangeCheck(
  builder: PlanBuilder,
  program: Program,
  node: Node,
  x: PlanNode,
): PlanNode | undefined {
  const range = allowedRange(program, node);
  if (!range || !isNumeric(node)) return undefined;
  const allowed = node.type === BOOL ? isZeroOrOne(builder, x) : isWithin(builder, x, range);
  return node.optional ? builder.apply("or", allowed, builder.apply("unequal", x, x)) : allowed;
}

function isZeroOrOne(builder: PlanBuilder, x: PlanNode): PlanNode {
  return builder.apply("or", builder.apply("equal", x, 0), builder.apply("equal", x, 1));
}

function isWithin(builder: PlanBuilder, x: PlanNode, { low, high }: Interval): PlanNode {
  if (low === -high) return builder.apply("atMost", builder.apply("abs", x), high);
  return builder.apply("and", builder.apply("atMost", low, x), builder.apply("atMost", x, high));
}
