/** Runs the logits kernel, on as many rows at a time as the device can bind and dispatch. */

import { refuse } from "../../../base/diagnostic.js";
import { isObject } from "../../../base/json.js";
import { counted } from "../../../base/wording.js";
import { LOGITS_KERNEL, LOGITS_RESULTS } from "../../../compiler/targets/wgsl/logits.js";
import { printLogitsModule } from "../../../compiler/targets/wgsl/module.js";
import type { SummaryColumns } from "../backend.js";
import { firstFault } from "../logits.js";
import type { Gpu, Job } from "./gpu.js";
import { USAGE } from "./pool.js";

/** Logits from the host go up in chunks of so many, or of one row. */
const UPLOAD_SIZE = 2 ** 24;
/** A binding starts at a multiple of 256 bytes. */
const ALIGNMENT = 64;
/** The workgroup's size by the least vocabulary that is worth it. */
const LANES_FROM = [
  [512, 32_768],
  [256, 8_192],
  [128, 1_024],
  [16, 0],
] as const;

/** The logits in a `GPUBuffer`. Nothing for anything else. */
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

  /** As `Workspace.reduceLogits`. */
  async reduce(
    logits: Float32Array | GPUBuffer,
    vocabulary: number,
    into: SummaryColumns,
  ): Promise<number> {
    const { gpu } = this;
    const isOnHost = logits instanceof Float32Array;
    const room = gpu.maxWords - ALIGNMENT;
    if (vocabulary > room) {
      refuse("limit", `this GPU cannot bind a row of ${counted(vocabulary, "logit")}`);
    }
    const most = Math.min(
      Math.floor(Math.min(room, isOnHost ? Math.max(UPLOAD_SIZE, vocabulary) : room) / vocabulary),
      Math.floor(gpu.maxWords / LOGITS_RESULTS.length),
      gpu.maxWorkgroups,
    );

    // The first logits of the rows wait in `choices`, until that is known.
    const { entropy, choices } = into;
    const results = LOGITS_RESULTS.map((name) => (name === "start" ? choices : into[name]));
    for (let row = 0; row < entropy.length; row += most) {
      const chunk = results.map((column) => column.subarray(row, row + most));
      const taken: GPUBuffer[] = [];
      await gpu
        .perform(() => this.prepare(logits, vocabulary, row, chunk, taken))
        .then(
          () => gpu.pool.giveBack(taken),
          (failure: unknown) => {
            gpu.pool.discard(taken);
            throw failure;
          },
        );
    }
    const fault = firstFault(entropy, (row) => choices[row]!);
    entropy.forEach((value, row) => (choices[row] = Number.isNaN(value) ? NaN : vocabulary));
    return fault;
  }

  private prepare(
    logits: Float32Array | GPUBuffer,
    vocabulary: number,
    firstRow: number,
    results: readonly Float64Array[],
    taken: GPUBuffer[],
  ): Job {
    const { gpu } = this;
    const { queue } = gpu.device;
    const take = (words: number): GPUBuffer =>
      taken[taken.push(gpu.pool.take(words, "storage")) - 1]!;
    const rows = results[0]!.length;
    const [start, length] = [firstRow * vocabulary, rows * vocabulary];

    const skip = logits instanceof Float32Array ? 0 : start % ALIGNMENT;
    let singles: GPUBufferBinding;
    if (logits instanceof Float32Array) {
      singles = { buffer: take(length) };
      queue.writeBuffer(
        singles.buffer,
        0,
        logits.subarray(start, start + length) as Float32Array<ArrayBuffer>,
      );
    } else singles = { buffer: logits, offset: 4 * (start - skip), size: 4 * (skip + length) };

    const [frame, summaries] = [take(3), take(results.length * rows)];
    queue.writeBuffer(frame, 0, Uint32Array.of(0, skip, vocabulary));
    // Fewer than four logits cannot be bound as quads, and none is read.
    const quads = skip + length < 4 ? { buffer: frame } : singles;
    const bindings = gpu.bind(this.layout, [
      { buffer: frame },
      singles,
      quads,
      { buffer: summaries },
    ]);
    return {
      dispatches: [{ pipeline: this.pipelineFor(vocabulary), bindings, workgroups: rows }],
      wanted: results.map((numbers, at) => ({ buffer: summaries, word: at * rows, numbers })),
    };
  }

  private pipelineFor(vocabulary: number): GPUComputePipeline {
    const { gpu, pipelines } = this;
    const { maxComputeWorkgroupSizeX, maxComputeInvocationsPerWorkgroup } = gpu.device.limits;
    const most = Math.min(maxComputeWorkgroupSizeX, maxComputeInvocationsPerWorkgroup);
    const [lanes] = LANES_FROM.find(([size, least]) => size <= most && vocabulary >= least)!;
    if (!pipelines.has(lanes)) {
      const module = gpu.device.createShaderModule({ code: printLogitsModule() });
      const compute = { module, entryPoint: LOGITS_KERNEL, constants: { ROW_LANES: lanes } };
      pipelines.set(lanes, gpu.pipelineOf(this.layout, compute));
    }
    return pipelines.get(lanes)!;
  }
}
