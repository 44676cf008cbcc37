import type { Node } from "../../compiler/graph.js";
import type { PlanNode } from "../../compiler/plan/nodes.js";
import type { HostStage, Plan } from "../../compiler/plan/plan.js";
import type { HostValue } from "../../compiler/types/type.js";
import { lastReadersOf, type Compute } from "./reference/interpret.js";

/** The host's part in one run of a plan. It keeps each text until its last reader is done. */
export class Host {
  private readonly opaque: Map<PlanNode, HostValue[]>;
  private readonly lastReaders: ReadonlyMap<PlanNode, PlanNode>;

  constructor(
    plan: Plan,
    texts: ReadonlyMap<Node, HostValue[]>,
    private readonly compute: Compute,
  ) {
    this.opaque = new Map([...texts].map(([node, column]) => [plan.sources.get(node)!, column]));
    this.lastReaders = lastReadersOf<PlanNode>(
      plan.stages.flatMap((stage) => (stage.kind === "host" ? stage.values : [])),
    );
  }

  /** `numbersOf` gives the column of an operand to read, or that of a result to fill. */
  async run(stage: HostStage, numbersOf: (value: PlanNode) => Float64Array): Promise<void> {
    const { opaque, lastReaders } = this;
    for (const value of stage.values) {
      const operands = value.operands.map((operand) => opaque.get(operand) ?? numbersOf(operand));
      const column = await this.compute(value.node, operands);
      if (Array.isArray(column)) opaque.set(value, column);
      else numbersOf(value).set(column);
      for (const operand of value.operands) {
        if (lastReaders.get(operand) === value) opaque.delete(operand);
      }
    }
  }
}

/** Whether the host has a column first, so that it need never be fetched from a device. */
export function startsOnHost({ op }: PlanNode): boolean {
  return op === "source" || op === "host";
}
