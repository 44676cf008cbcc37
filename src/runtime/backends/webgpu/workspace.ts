/** One batch on a device. The host has its own copy of each column that it fills or reads. */

import type { Node } from "../../../compiler/graph.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import type { Plan } from "../../../compiler/plan/plan.js";
import type { KernelStage } from "../../../compiler/plan/stages.js";
import type { Program } from "../../../compiler/program.js";
import type { Frame } from "../../../compiler/targets/wgsl/frame.js";
import type { HostValue } from "../../../compiler/types/type.js";
import type { Shape } from "../../columns/shape.js";
import { isInRange } from "../../scoring/faults.js";
import type { Logits, RunResult, SummaryColumns, Workspace } from "../backend.js";
import { Host, startsOnHost } from "../host.js";
import { allocateLogits } from "../logits.js";
import type { Compute } from "../reference/interpret.js";
import type { Dispatch, Gpu, Region } from "./gpu.js";
import { countLogits, type LogitsKernel } from "./logits.js";
import { Partition, type Part } from "./parts.js";

export interface Compiled {
  readonly gpu: Gpu;
  readonly logits: LogitsKernel;
  readonly program: Program;
  readonly plan: Plan;
  readonly frame: Frame;
  readonly layout: GPUBindGroupLayout;
  readonly pipelineOf: (stage: KernelStage) => GPUComputePipeline;
}

/** A part of the batch, with its buffers on the device. */
interface DevicePart {
  readonly part: Part;
  readonly columns: GPUBuffer;
  readonly bindings: GPUBindGroup;
}

export class WebgpuWorkspace implements Workspace {
  readonly allocateLogits = allocateLogits;
  readonly countLogits = countLogits;
  private readonly partition: Partition;
  private readonly numbers = new Map<PlanNode, Float64Array>();
  /**
   * The shared part, and then the others. The first run allocates them, since it can report a
   * failure.
   */
  private deviceParts: readonly DevicePart[] | undefined;
  private readonly buffers: GPUBuffer[] = [];

  constructor(
    private readonly compiled: Compiled,
    private readonly shape: Shape,
  ) {
    this.partition = new Partition(compiled.frame, shape, compiled.gpu);
  }

  column(source: Node): Float64Array {
    return this.numbersOf(this.compiled.plan.sources.get(source)!);
  }

  allocateNumbers(length: number): Float64Array {
    return new Float64Array(length);
  }

  reduceLogits(logits: Logits, vocabulary: number, into: SummaryColumns): Promise<number> {
    return this.compiled.logits.reduce(logits as Float32Array | GPUBuffer, vocabulary, into);
  }

  async run(texts: ReadonlyMap<Node, HostValue[]>, compute: Compute): Promise<RunResult> {
    const { program, plan } = this.compiled;
    const numeric = [...plan.sources].filter(([, value]) => plan.slots.has(value));
    const host = new Host(plan, texts, compute);
    const fault = Float64Array.of(0);
    // `filled` has the columns still to upload, and `queued` the stages still to submit.
    let [filled, queued]: [PlanNode[], KernelStage[]] = [[...plan.sources.values()], []];
    const flush = async (needed: readonly PlanNode[]): Promise<void> => {
      await this.submit(filled, queued, needed, fault);
      [filled, queued] = [[], []];
    };

    for (const stage of plan.stages) {
      if (stage.kind !== "host") {
        queued.push(stage);
        continue;
      }
      const operands = stage.nodes.flatMap((value) => value.operands);
      if (!operands.every(startsOnHost)) await flush(operands);
      await host.run(stage, (value) => this.numbersOf(value));
      filled.push(...stage.nodes);
    }
    await flush([...plan.results.values()]);
    const verified =
      fault[0] === 0 &&
      numeric.every(([node, value]) => isInRange(program, node, this.numbersOf(value)));
    return { read: (root) => this.numbersOf(plan.results.get(root)!), verified };
  }

  dispose(): void {
    this.compiled.gpu.pool.release(this.buffers.splice(0));
  }

  private numbersOf(column: PlanNode): Float64Array {
    if (!this.numbers.has(column)) {
      this.numbers.set(column, new Float64Array(this.shape.count(column.level)));
    }
    return this.numbers.get(column)!;
  }

  /**
   * Uploads `filled`, runs the stages, and reads back `needed`. `fault` is uploaded and read back.
   */
  private async submit(
    filled: readonly PlanNode[],
    stages: readonly KernelStage[],
    needed: readonly PlanNode[],
    fault: Float64Array,
  ): Promise<void> {
    const { gpu } = this.compiled;
    try {
      await gpu.perform(() => {
        this.deviceParts ??= this.allocateParts();
        const flag = { buffer: this.deviceParts[0]!.columns, word: 0, numbers: fault };
        for (const region of [flag, ...this.regionsOf(filled)]) gpu.upload(region);
        return {
          dispatches: stages.flatMap((stage) => this.dispatchesOf(stage)),
          readBack: [flag, ...this.regionsOf(needed.filter((value) => !startsOnHost(value)))],
        };
      });
    } catch (failure) {
      gpu.pool.discard(this.buffers.splice(0));
      this.deviceParts = undefined;
      throw failure;
    }
  }

  private allocateParts(): DevicePart[] {
    const { gpu, layout } = this.compiled;
    const take = (words: number): GPUBuffer => {
      this.buffers.push(gpu.pool.take(words, "storage"));
      return this.buffers.at(-1)!;
    };
    const { whole, parts } = this.partition;
    const shared = take(whole.words);
    return [whole, ...parts].map((part) => {
      // A stage over the batch reads no split column, but the binding still needs a buffer.
      const [frame, split] = [take(part.frame.length), take(part === whole ? 0 : part.words)];
      gpu.device.queue.writeBuffer(frame, 0, part.frame);
      const bindings = gpu.bind(layout, [{ buffer: frame }, { buffer: split }, { buffer: shared }]);
      return { part, bindings, columns: part === whole ? shared : split };
    });
  }

  private dispatchesOf(stage: KernelStage): Dispatch[] {
    const [whole, ...parts] = this.deviceParts!;
    const pipeline = this.compiled.pipelineOf(stage);
    return (stage.kind === "batch" ? [whole!] : parts).map(({ part, bindings }) => ({
      pipeline,
      bindings,
      workgroups: part.workgroups,
    }));
  }

  /** The regions of these columns in all parts. A column of texts has no region. */
  private regionsOf(columns: readonly PlanNode[]): Region[] {
    return [...new Set(columns)].flatMap((column) =>
      this.deviceParts!.flatMap(({ part, columns: buffer }) => {
        const piece = part.pieces.get(column);
        if (!piece) return [];
        return {
          buffer,
          word: piece.word,
          numbers: this.numbersOf(column).subarray(piece.from, piece.to),
        };
      }),
    );
  }
}
