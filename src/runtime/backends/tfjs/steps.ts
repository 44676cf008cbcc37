/**
 * Flattens a plan into a list of steps. tfjs fuses nothing, so each node is one step and one
 * tensor.
 */

import { reachable } from "../../../compiler/dag.js";
import type { Node } from "../../../compiler/graph.js";
import { GPU } from "../../../compiler/plan/machine.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import { plan as makePlan, type Plan } from "../../../compiler/plan/plan.js";
import type { HostStage } from "../../../compiler/plan/stages.js";
import type { Program } from "../../../compiler/program.js";
import { startsOnHost } from "../host.js";

type Instruction = Readonly<
  { kind: "compute"; value: PlanNode } | { kind: "check"; value: PlanNode } | HostStage
>;

export type Step = Instruction & {
  /** The columns to free after this step: no later step reads them, and they are not results. */
  readonly frees: readonly PlanNode[];
};

export interface Compiled {
  readonly plan: Plan;
  readonly steps: readonly Step[];
}

export function compileSteps(program: Program, sources: readonly Node[]): Compiled {
  const plan = makePlan(program, sources, GPU);
  const needed = new Set(plan.results.values());
  const backwards = listInstructions(plan)
    .reverse()
    .map((instruction): Step => {
      const frees = readBy(instruction).filter((value) => !needed.has(value));
      for (const value of frees) needed.add(value);
      return { ...instruction, frees };
    });
  return { plan, steps: backwards.reverse() };
}

/** The numeric columns that a step reads. */
export function readBy(instruction: Instruction): PlanNode[] {
  if (instruction.kind === "check") return [instruction.value];
  const values = instruction.kind === "host" ? instruction.nodes : [instruction.value];
  const operands = new Set(values.flatMap((value) => value.operands));
  return [...operands].filter(({ kind }) => kind !== "host");
}

function listInstructions({ stages }: Plan): Instruction[] {
  const computed = new Set<PlanNode>();
  const isKnown = (value: PlanNode): boolean => computed.has(value) || startsOnHost(value);
  const compute = (root: PlanNode): Instruction[] => {
    const values = reachable([root], isKnown).filter((value) => !isKnown(value));
    for (const value of values) computed.add(value);
    return values.map((value) => ({ kind: "compute", value }));
  };
  const check = (value: PlanNode): Instruction[] => [...compute(value), { kind: "check", value }];

  return stages.flatMap((stage): Instruction[] => {
    if (stage.kind === "host") return [stage];
    return stage.passes.flatMap((pass) =>
      pass.kind === "scan"
        ? compute(pass.scan)
        : pass.loops.flatMap(({ columns, checks }) => [
            ...columns.flatMap(compute),
            ...checks.flatMap(check),
          ]),
    );
  });
}
