/** Runs the logits kernel, on as many rows at a time as the device can bind and dispatch. */

import { refuse } from "../../../base/diagnostic.js";
import { isObject } from "../../../base/json.js";
import { counted } from "../../../base/wording.js";
import { LOGITS_KERNEL, LOGITS_RESULTS } from "../../../compiler/targets/wgsl/logits.js";
import { printLogitsModule } from "../../../compiler/targets/wgsl/module.js";
import type { SummaryColumns } from "../backend.js";
import { firstInvalidRow } from "../logits.js";
import { USAGE } from "./buffer-pool.js";
import type { Gpu, Job } from "./gpu.js";

/** Logits on the host are uploaded in chunks of this many, or of one row if that is longer. */
const UPLOAD_SIZE = 2 ** 24;
/** A binding starts at a multiple of this many words, which is 256 bytes. */
const ALIGNMENT = 64;
/** Each workgroup size, with the smallest vocabulary for which it pays off. */
const WORKGROUP_SIZES = [
  [512, 32_768],
  [256, 8_192],
  [128, 1_024],
  [16, 0],
] as const;

/** Counts the logits in a `GPUBuffer`. Anything else gives undefined. */
export function countLogits(chunk: unknown): number | undefined {
  if (!isObject(chunk) || !("mapState" in chunk)) return undefined;
  const { size, usage } = chunk as unknown as GPUBuffer;
  if (!(usage & USAGE.storage)) refuse("batch", "a GPUBuffer of logits needs the usage STORAGE");
  return size / 4;
}

export class LogitsKernel {
  private readonly layout: GPUBindGroupLayout;
  private readonly pipelines = new Map<number, GPUComputePipeline>();

  constructor(private readonly gpu: Gpu) {
    this.layout = gpu.layoutOf("read", "read", "read", "write");
  }

  /** Implements `Workspace.reduceLogits`. */
  async reduce(
    logits: Float32Array | GPUBuffer,
    vocabulary: number,
    into: SummaryColumns,
  ): Promise<number> {
    const { gpu } = this;
    const isOnHost = logits instanceof Float32Array;
    const capacity = gpu.maxWords - ALIGNMENT;
    if (vocabulary > capacity) {
      refuse("limit", `this GPU cannot bind a row of ${counted(vocabulary, "logit")}`);
    }
    const maxRows = Math.min(
      Math.floor(
        Math.min(capacity, isOnHost ? Math.max(UPLOAD_SIZE, vocabulary) : capacity) / vocabulary,
      ),
      Math.floor(gpu.maxWords / LOGITS_RESULTS.length),
      gpu.maxWorkgroups,
    );

    // `choices` holds each row's first logit for the moment, and gets its real values below.
    const { entropy, choices } = into;
    const results = LOGITS_RESULTS.map((name) => (name === "start" ? choices : into[name]));
    for (let row = 0; row < entropy.length; row += maxRows) {
      const chunk = results.map((column) => column.subarray(row, row + maxRows));
      const buffers: GPUBuffer[] = [];
      await gpu
        .perform(() => this.prepare(logits, vocabulary, row, chunk, buffers))
        .then(
          () => gpu.pool.release(buffers),
          (failure: unknown) => {
            gpu.pool.discard(buffers);
            throw failure;
          },
        );
    }
    const fault = firstInvalidRow(entropy, (row) => choices[row]!);
    entropy.forEach((value, row) => (choices[row] = Number.isNaN(value) ? NaN : vocabulary));
    return fault;
  }

  private prepare(
    logits: Float32Array | GPUBuffer,
    vocabulary: number,
    firstRow: number,
    results: readonly Float64Array[],
    buffers: GPUBuffer[],
  ): Job {
    const { gpu } = this;
    const { queue } = gpu.device;
    const take = (words: number): GPUBuffer =>
      buffers[buffers.push(gpu.pool.take(words, "storage")) - 1]!;
    const rows = results[0]!.length;
    const [start, length] = [firstRow * vocabulary, rows * vocabulary];

    const skip = logits instanceof Float32Array ? 0 : start % ALIGNMENT;
    let scalarBinding: GPUBufferBinding;
    if (logits instanceof Float32Array) {
      scalarBinding = { buffer: take(length) };
      queue.writeBuffer(
        scalarBinding.buffer,
        0,
        logits.subarray(start, start + length) as Float32Array<ArrayBuffer>,
      );
    } else {
      scalarBinding = { buffer: logits, offset: 4 * (start - skip), size: 4 * (skip + length) };
    }

    const [frame, summaries] = [take(3), take(results.length * rows)];
    queue.writeBuffer(frame, 0, Uint32Array.of(0, skip, vocabulary));
    // Fewer than four logits cannot be bound as a `vec4`. The kernel reads none then, so any buffer
    // will do.
    const vec4Binding = skip + length < 4 ? { buffer: frame } : scalarBinding;
    const bindings = gpu.bind(this.layout, [
      { buffer: frame },
      scalarBinding,
      vec4Binding,
      { buffer: summaries },
    ]);
    return {
      dispatches: [{ pipeline: this.pipelineFor(vocabulary), bindings, workgroups: rows }],
      readBack: results.map((numbers, at) => ({ buffer: summaries, word: at * rows, numbers })),
    };
  }

  private pipelineFor(vocabulary: number): GPUComputePipeline {
    const { gpu, pipelines } = this;
    const { maxComputeWorkgroupSizeX, maxComputeInvocationsPerWorkgroup } = gpu.device.limits;
    const maxLanes = Math.min(maxComputeWorkgroupSizeX, maxComputeInvocationsPerWorkgroup);
    const [lanes] = WORKGROUP_SIZES.find(
      ([size, least]) => size <= maxLanes && vocabulary >= least,
    )!;
    if (!pipelines.has(lanes)) {
      const module = gpu.device.createShaderModule({ code: printLogitsModule() });
      const compute = { module, entryPoint: LOGITS_KERNEL, constants: { ROW_LANES: lanes } };
      pipelines.set(lanes, gpu.pipelineOf(this.layout, compute));
    }
    return pipelines.get(lanes)!;
  }
}
