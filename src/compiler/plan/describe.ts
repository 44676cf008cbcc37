/** Prints a plan as readable text. */

import type { Node } from "../graph.js";
import { listOutputs, type Program } from "../program.js";
import type { PlanNode } from "./nodes.js";
import type { Loop, Pass, Plan, Stage } from "./plan.js";

/** The display name of a source or a host column. */
export function nameOf(node: Node): string {
  switch (node.op) {
    case "constant":
      return JSON.stringify(node.value);
    case "trainStep":
      return "train.step";
    case "tokens":
      return `${node.level}.tokens`;
    case "summary":
      return `${node.part}(${node.name})`;
    case "absent":
      return `absent(${node.name})`;
    case "partition":
      return `${node.reducer} per ${node.per}`;
    case "overList":
      return `${node.reducer} over list`;
    case "param":
    case "input":
    case "grade":
    case "primitive":
    case "arithmetic":
    case "call":
      return node.name;
    case "reduce":
      return node.reducer;
    case "index":
    case "size":
    case "repeat":
    case "select":
    case "present":
    case "default":
    case "sameText":
    case "key":
    case "item":
    case "discounted":
    case "running_sum":
    case "previous":
    case "next":
    case "logits":
      return node.op;
  }
}

export function describePlan(program: Program, plan: Plan): string {
  const isColumn = (value: PlanNode): boolean => plan.slots.has(value) || value.kind === "opaque";
  const refer = (value: PlanNode): string => {
    if (value.op === "source" || (value.op === "host" && value.operands.length === 0)) {
      return nameOf(value.node);
    }
    if (!isColumn(value)) return spell(value);
    return plan.slots.has(value) ? `$${plan.slots.get(value)}` : `text${value.id}`;
  };
  const spell = (value: PlanNode): string => {
    const operands = value.op === "fold" ? value.operands.slice(0, 1) : value.operands;
    const call = operands.length > 0 ? `(${operands.map(refer).join(", ")})` : "";
    return headOf(value) + call + (value.op === "fold" ? ` per ${value.level}` : "");
  };
  const assign = (value: PlanNode): string => `${refer(value)} = ${spell(value)}`;

  const describeLoop = ({ window, columns, checks }: Loop): string[] => {
    const lines = [...columns.map(assign), ...checks.map((check) => `check ${refer(check)}`)];
    return window ? block(`from ${refer(window[0])} to ${refer(window[1])}`, lines) : lines;
  };
  const describePass = (pass: Pass): string[] =>
    block(
      `each ${pass.level}`,
      pass.kind === "scan" ? [assign(pass.scan)] : pass.loops.flatMap(describeLoop),
    );
  const describeStage = (stage: Stage): string[] =>
    stage.kind === "host"
      ? block("host", stage.values.filter(({ operands }) => operands.length > 0).map(assign))
      : block(`kernel over ${stage.kind}`, stage.passes.flatMap(describePass));

  const outputs = listOutputs(program.outputs).map(
    ({ title, node }) => `${title} is ${refer(plan.results.get(node)!)}`,
  );
  return [...plan.stages.flatMap(describeStage), ...outputs, ""].join("\n");
}

function block(title: string, lines: readonly string[]): string[] {
  return [`${title}:`, ...lines.map((line) => `  ${line}`)];
}

function headOf(value: PlanNode): string {
  switch (value.op) {
    case "constant":
      return String(value.value);
    case "source":
    case "host":
      return nameOf(value.node);
    case "index":
      return `${value.level}_index_in_${value.within}`;
    case "size":
      return `${value.of}s_in_${value.level}`;
    case "arithmetic":
      return value.name;
    case "fold":
      return value.fold;
    case "scan":
      return value.backward ? "scan_backward" : "scan_forward";
    case "shift":
      return value.by < 0 ? "previous" : "next";
    case "select":
    case "repeat":
      return value.op;
  }
}
