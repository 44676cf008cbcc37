/** What any number of a recipe can be, under its assumptions. */

import type { Interval } from "../base/interval.js";
import type { Node } from "../compiler/graph.js";
import type { Specification } from "../compiler/lower/specification.js";
import { rangeOf } from "../compiler/ranges.js";
import type { ParamValues } from "../runtime/scoring/params.js";
import { isTooDeep } from "./depth.js";
import { modelOf } from "./model/model.js";
import { membersOf } from "./model/world.js";
import { Budget } from "./solver/budget.js";
import { extent } from "./solver/extremes.js";

const EFFORT = 150_000;

/** Holds each of its finite values. Where the solver cannot be used, interval arithmetic is. */
export function boundsOf(node: Node, base: Specification, params: ParamValues): Interval {
  const plain = rangeOf(node, { inputs: base.program.inputs, params });
  const specification = watching(node, base);
  if (node.optional || node.perItem || isTooDeep(specification)) return plain;
  const model = modelOf({ specification, params, holds: "goal", budget: new Budget(EFFORT) });
  const { terms, general, anyWorld } = model;

  const ranges = membersOf(anyWorld.players[0]!, node.level).map((unit) => {
    const { real, bad } = general.value(node, unit);
    const given = terms.and(general.exists(unit), model.assumedAt(general, [unit]), terms.not(bad));
    return extent(terms, real, given, new Budget(EFFORT));
  });
  if (model.primitives.showsFault || ranges.length === 0) return plain;
  return {
    low: Math.min(...ranges.map((range) => range?.low.value ?? plain.low)),
    high: Math.max(...ranges.map((range) => range?.high.value ?? plain.high)),
  };
}

/** A model knows only what the outputs read. */
function watching(node: Node, specification: Specification): Specification {
  const { program } = specification;
  const metrics = new Map(program.outputs.metrics).set("", { title: "", node, span: node.span });
  return { ...specification, program: { ...program, outputs: { ...program.outputs, metrics } } };
}
