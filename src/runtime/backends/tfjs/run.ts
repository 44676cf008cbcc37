import type { Node } from "../../../compiler/graph.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import type { HostValue } from "../../../compiler/types/type.js";
import type { Column } from "../../columns/columns.js";
import type { Shape } from "../../columns/shape.js";
import { Host } from "../host.js";
import type { Compute } from "../reference/interpret.js";
import { DeviceShape } from "./device-shape.js";
import { evaluate } from "./evaluate.js";
import { download, upload, type Tensor, type Tf } from "./library.js";
import { readBy, type Compiled } from "./steps.js";

/**
 * One execution of a plan. A column moves between host and device only when the other side reads
 * it. `tf.tidy` cannot span an `await`, so the run owns the tensors that outlive a step, until
 * `dispose`.
 */
export class Run {
  private readonly deviceShape: DeviceShape;
  private readonly onDevice = new Map<PlanNode, Tensor>();
  private readonly onHost = new Map<PlanNode, Float64Array>();
  private readonly borrowed = new Map<PlanNode, Tensor>();
  private readonly texts = new Map<Node, HostValue[]>();
  /** A scalar bool: whether all checks so far have held. */
  private flag: Tensor | undefined;

  /** A source that is a tensor is borrowed, so it has to outlive the run. */
  constructor(
    private readonly tf: Tf,
    private readonly compiled: Compiled,
    private readonly shape: Shape,
    sources: Iterable<readonly [Node, Column | Tensor]>,
  ) {
    this.deviceShape = new DeviceShape(tf, shape);
    for (const [node, column] of sources) {
      const value = compiled.plan.sources.get(node)!;
      if (Array.isArray(column)) this.texts.set(node, column);
      else if (column instanceof Float64Array) this.onHost.set(value, column);
      else this.borrowed.set(value, column);
    }
  }

  /** Adds a column of conditions to the checks. */
  check(holds: Tensor): void {
    if (holds.size === 0) return;
    const { tf, flag } = this;
    this.flag = tf.tidy(() => (flag ? tf.logicalAnd(flag, tf.all(holds)) : tf.all(holds)));
    flag?.dispose();
  }

  /** Executes every step, and returns whether all checks held. */
  async execute(compute: Compute): Promise<boolean> {
    const host = new Host(this.compiled.plan, this.texts, compute);
    for (const step of this.compiled.steps) {
      if (step.kind === "host") {
        for (const value of step.nodes) {
          if (value.kind === "host") continue;
          this.onHost.set(value, new Float64Array(this.shape.count(value.level)));
        }
        for (const operand of readBy(step)) await this.numbersOf(operand);
        await host.run(step, (value) => this.onHost.get(value)!);
      } else if (step.kind === "check") {
        this.check(this.tensorOf(step.value));
      } else {
        const operands = step.value.operands.map((operand) => this.tensorOf(operand));
        const column = this.tf.tidy(() => evaluate(this.deviceShape, step.value, operands));
        this.onDevice.set(step.value, column);
      }
      for (const value of step.frees) this.free(value);
    }
    return !this.flag || (await this.flag.data())[0] === 1;
  }

  /** Returns a column on the device, uploading it if necessary. The run keeps owning the tensor. */
  tensorOf(value: PlanNode): Tensor {
    const { tf, onDevice } = this;
    if (!onDevice.has(value)) {
      const borrowed = this.borrowed.get(value);
      onDevice.set(
        value,
        borrowed ? tf.cast(borrowed, "float32") : upload(tf, this.onHost.get(value)!),
      );
    }
    return onDevice.get(value)!;
  }

  async numbersOf(value: PlanNode): Promise<Float64Array> {
    if (!this.onHost.has(value)) {
      this.onHost.set(value, await download(this.borrowed.get(value) ?? this.onDevice.get(value)!));
    }
    return this.onHost.get(value)!;
  }

  dispose(): void {
    this.tf.dispose([this.flag, ...this.onDevice.values()]);
    this.deviceShape.dispose();
  }

  private free(value: PlanNode): void {
    this.onDevice.get(value)?.dispose();
    this.onDevice.delete(value);
    this.onHost.delete(value);
  }
}
