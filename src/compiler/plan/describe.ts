/** Prints a plan as readable text. */

import type { Node } from "../graph.js";
import { listOutputs, type Program } from "../program.js";
import type { PlanNode } from "./nodes.js";
import type { Plan } from "./plan.js";
import type { Loop, Pass, Stage } from "./stages.js";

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
  const isColumn = (planNode: PlanNode): boolean =>
    plan.slots.has(planNode) || planNode.kind === "host";
  const refer = (planNode: PlanNode): string => {
    if (planNode.op === "source" || (planNode.op === "host" && planNode.operands.length === 0)) {
      return nameOf(planNode.node);
    }
    if (!isColumn(planNode)) return expressionOf(planNode);
    return plan.slots.has(planNode) ? `$${plan.slots.get(planNode)}` : `text${planNode.id}`;
  };
  const expressionOf = (planNode: PlanNode): string => {
    const operands = planNode.op === "fold" ? planNode.operands.slice(0, 1) : planNode.operands;
    const call = operands.length > 0 ? `(${operands.map(refer).join(", ")})` : "";
    return headOf(planNode) + call + (planNode.op === "fold" ? ` per ${planNode.level}` : "");
  };
  const assign = (planNode: PlanNode): string => `${refer(planNode)} = ${expressionOf(planNode)}`;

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
      ? block("host", stage.nodes.filter(({ operands }) => operands.length > 0).map(assign))
      : block(`kernel over ${stage.kind}`, stage.passes.flatMap(describePass));

  const outputs = listOutputs(program.outputs).map(
    ({ title, node }) => `${title} is ${refer(plan.results.get(node)!)}`,
  );
  return [...plan.stages.flatMap(describeStage), ...outputs, ""].join("\n");
}

function block(title: string, lines: readonly string[]): string[] {
  return [`${title}:`, ...lines.map((line) => `  ${line}`)];
}

function headOf(planNode: PlanNode): string {
  switch (planNode.op) {
    case "constant":
      return String(planNode.value);
    case "source":
    case "host":
      return nameOf(planNode.node);
    case "index":
      return `${planNode.level}_index_in_${planNode.within}`;
    case "size":
      return `${planNode.of}s_in_${planNode.level}`;
    case "arithmetic":
      return planNode.name;
    case "fold":
      return planNode.fold;
    case "scan":
      return planNode.backward ? "scan_backward" : "scan_forward";
    case "shift":
      return planNode.by < 0 ? "previous" : "next";
    case "select":
    case "repeat":
      return planNode.op;
  }
}
