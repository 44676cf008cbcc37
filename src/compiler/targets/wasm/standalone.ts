/** A module to use elsewhere. It describes itself in a custom section, as `docs/wasm.md` tells. */

import { textOf } from "../../../parser/source.js";
import { nameOf } from "../../plan/describe.js";
import { plan as makePlan, type Plan } from "../../plan/plan.js";
import type { Value } from "../../plan/values.js";
import type { Declared, Program } from "../../program.js";
import { sourcesOf } from "../../sources.js";
import { kernelName, printWasm } from "./module.js";

const FORMAT = 1;

export function printStandalone(program: Program): Uint8Array {
  const plan = makePlan(
    program,
    sourcesOf(program, (node) => node.op === "grade"),
  );
  return printWasm(plan, { rewardc: JSON.stringify(manifestOf(program, plan)) });
}

function manifestOf({ outputs, params }: Program, plan: Plan): object {
  const slotOf = (value: Value): number | undefined => plan.slots.get(value);
  const output = (declared: Declared | undefined): number | undefined =>
    declared && slotOf(plan.results.get(declared.node)!);
  const labelled = (table: ReadonlyMap<string, Declared>): object =>
    Object.fromEntries([...table].map(([name, declared]) => [name, output(declared)]));

  const sources = [...plan.sources].flatMap(([node, value]) => {
    const initial = node.op === "param" ? params.get(node.name)!.value : undefined;
    return plan.slots.has(value)
      ? [{ slot: slotOf(value), name: nameOf(node), value: initial }]
      : [];
  });

  const stages = plan.stages.flatMap((stage): object[] => {
    if (stage.kind !== "host") return [{ kernel: kernelName(plan, stage), over: stage.kind }];
    return stage.values
      .filter((value) => plan.slots.has(value))
      .map((value) => ({
        host: nameOf(value.node),
        expression: textOf(value.node.span),
        reads: value.operands.map((operand) => slotOf(operand) ?? null),
        slot: slotOf(value),
      }));
  });

  return {
    format: FORMAT,
    levels: [...plan.slots.keys()].map(({ level }) => level),
    sources,
    stages,
    outputs: {
      total: output(outputs.total),
      terms: labelled(outputs.terms),
      metrics: labelled(outputs.metrics),
      advantage: output(outputs.advantage),
      keep: output(outputs.keep),
      step_total: output(outputs.stepTotal),
      forecast: output(outputs.forecast?.weight),
    },
  };
}
