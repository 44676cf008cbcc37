/**
 * The manifest of a standalone target: the columns, stages and outputs that a host needs to know to
 * run it.
 */

import { textOf } from "../../base/source.js";
import { nameOf } from "../plan/describe.js";
import type { Machine } from "../plan/machine.js";
import type { PlanNode } from "../plan/nodes.js";
import { plan as makePlan, type Plan } from "../plan/plan.js";
import type { KernelStage } from "../plan/stages.js";
import type { Declared, Program } from "../program.js";
import { sourcesOf } from "../sources.js";

export function kernelName(plan: Plan, stage: KernelStage): string {
  return `stage${plan.stages.indexOf(stage)}`;
}

/** Plans a standalone target. It cannot call graders, so their results are source columns. */
export function standalonePlan(program: Program, machine: Machine): Plan {
  const sources = sourcesOf(program, (node) => node.op === "grade");
  return makePlan(program, sources, machine);
}

export function manifestOf({ outputs, params }: Program, plan: Plan): object {
  const slotOf = (column: PlanNode): number | undefined => plan.slots.get(column);
  const output = (declared: Declared | undefined): number | undefined =>
    declared && slotOf(plan.results.get(declared.node)!);
  const labelled = (table: ReadonlyMap<string, Declared>): object =>
    Object.fromEntries([...table].map(([name, declared]) => [name, output(declared)]));

  const sources = [...plan.sources].flatMap(([node, column]) => {
    const initial = node.op === "param" ? params.get(node.name)!.value : undefined;
    return plan.slots.has(column)
      ? [{ slot: slotOf(column), name: nameOf(node), value: initial }]
      : [];
  });

  const stages = plan.stages.flatMap((stage): object[] => {
    if (stage.kind !== "host") return [{ kernel: kernelName(plan, stage), over: stage.kind }];
    return stage.nodes
      .filter((column) => plan.slots.has(column))
      .map((column) => ({
        host: nameOf(column.node),
        expression: textOf(column.node.span),
        reads: column.operands.map((operand) => slotOf(operand) ?? null),
        slot: slotOf(column),
      }));
  });

  return {
    levels: [...plan.slots.keys()].map(({ level }) => level),
    sources,
    stages,
    outputs: {
      total: output(outputs.total),
      terms: labelled(outputs.terms),
      metrics: labelled(outputs.metrics),
      advantage: output(outputs.advantage),
      verdict_advantages:
        outputs.verdictAdvantages.size > 0 ? labelled(outputs.verdictAdvantages) : undefined,
      keep: output(outputs.keep),
      step_total: output(outputs.stepTotal),
      forecast: output(outputs.forecast?.weight),
    },
  };
}
