/** A plan as a straight line. tfjs fuses nothing, so each value is a step and has a tensor. */

import { reachable } from "../../../compiler/dag.js";
import type { Node } from "../../../compiler/graph.js";
import { GPU } from "../../../compiler/plan/machine.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import { plan as makePlan, type HostStage, type Plan } from "../../../compiler/plan/plan.js";
import type { Program } from "../../../compiler/program.js";
import { startsOnHost } from "../host.js";

type Work = Readonly<
  { kind: "compute"; value: PlanNode } | { kind: "check"; value: PlanNode } | HostStage
>;

export type Step = Work & {
  /** The columns that no later step reads, and that are no results. */
  readonly frees: readonly PlanNode[];
};

export interface Compiled {
  readonly plan: Plan;
  readonly steps: readonly Step[];
}

export function compileSteps(program: Program, sources: readonly Node[]): Compiled {
  const plan = makePlan(program, sources, GPU);
  const needed = new Set(plan.results.values());
  const backwards = listWork(plan)
    .reverse()
    .map((work): Step => {
      const frees = readBy(work).filter((value) => !needed.has(value));
      for (const value of frees) needed.add(value);
      return { ...work, frees };
    });
  return { plan, steps: backwards.reverse() };
}

/** The numbers that a step reads. */
export function readBy(work: Work): PlanNode[] {
  if (work.kind === "check") return [work.value];
  const values = work.kind === "host" ? work.values : [work.value];
  const operands = new Set(values.flatMap((value) => value.operands));
  return [...operands].filter(({ kind }) => kind !== "opaque");
}

function listWork({ stages }: Plan): Work[] {
  const computed = new Set<PlanNode>();
  const isKnown = (value: PlanNode): boolean => computed.has(value) || startsOnHost(value);
  const compute = (root: PlanNode): Work[] => {
    const values = reachable([root], isKnown).filter((value) => !isKnown(value));
    for (const value of values) computed.add(value);
    return values.map((value) => ({ kind: "compute", value }));
  };
  const check = (value: PlanNode): Work[] => [...compute(value), { kind: "check", value }];

  return stages.flatMap((stage): Work[] => {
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
