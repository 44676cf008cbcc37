import type { Node } from "../../compiler/graph.js";
import type { PlanNode } from "../../compiler/plan/nodes.js";
import type { Plan } from "../../compiler/plan/plan.js";
import type { HostStage } from "../../compiler/plan/stages.js";
import type { HostValue } from "../../compiler/types/type.js";
import { lastReadersOf, type Compute } from "./reference/interpret.js";

/**
 * Runs a plan's host stages: the ops that have no kernel, such as those on texts, and graders. Each
 * column of texts is freed after its last reader.
 */
export class Host {
  private readonly hostColumns: Map<PlanNode, HostValue[]>;
  private readonly lastReaders: ReadonlyMap<PlanNode, PlanNode>;

  constructor(
    plan: Plan,
    texts: ReadonlyMap<Node, HostValue[]>,
    private readonly compute: Compute,
  ) {
    this.hostColumns = new Map(
      [...texts].map(([node, column]) => [plan.sources.get(node)!, column]),
    );
    this.lastReaders = lastReadersOf<PlanNode>(
      plan.stages.flatMap((stage) => (stage.kind === "host" ? stage.nodes : [])),
    );
  }

  /** `numbersOf` gives a node's column: an operand's to read, or a result's to fill. */
  async run(stage: HostStage, numbersOf: (value: PlanNode) => Float64Array): Promise<void> {
    const { hostColumns, lastReaders } = this;
    for (const value of stage.nodes) {
      const operands = value.operands.map(
        (operand) => hostColumns.get(operand) ?? numbersOf(operand),
      );
      const column = await this.compute(value.node, operands);
      if (Array.isArray(column)) hostColumns.set(value, column);
      else numbersOf(value).set(column);
      for (const operand of value.operands) {
        if (lastReaders.get(operand) === value) hostColumns.delete(operand);
      }
    }
  }
}

/** Whether the host produces this column, so that it never has to be fetched from a device. */
export function startsOnHost({ op }: PlanNode): boolean {
  return op === "source" || op === "host";
}
