/** A device, with its pipelines and buffers, and with its failures turned into errors. */

import { refuse } from "../../../base/diagnostic.js";
import { reasonOf } from "../../../base/json.js";
import { Pool } from "./pool.js";

const COMPUTE_STAGE = 0x4;
const MAP_FOR_READING = 0x1;
const ERROR_FILTERS = ["validation", "internal", "out-of-memory"] as const;
/** No binding is larger, so that no index in a shader comes near wrapping round. */
const MAX_BYTES = 2 ** 31 - 256;

/** Columns are rounded to 32 bits and uploaded in pieces of so many numbers. */
const PIECE = 2 ** 18;

/** Some 32-bit words of a buffer, and the numbers that stand for them on the host. */
export interface Region {
  readonly buffer: GPUBuffer;
  readonly word: number;
  readonly numbers: Float64Array;
}

export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  readonly bindings: GPUBindGroup;
  readonly workgroups: number;
}

/** Dispatches, and what to fetch after them. */
export interface Job {
  readonly dispatches: readonly Dispatch[];
  readonly wanted: readonly Region[];
}

export class Gpu {
  /** The most 32-bit words in one binding. */
  readonly maxWords: number;
  readonly maxWorkgroups: number;
  readonly pool: Pool;
  private loss: GPUDeviceLostInfo | undefined;
  private readonly staging = new Float32Array(PIECE);

  constructor(readonly device: GPUDevice) {
    const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupsPerDimension } =
      device.limits;
    this.maxWords =
      4 * Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize, MAX_BYTES) / 16);
    this.maxWorkgroups = maxComputeWorkgroupsPerDimension;
    this.pool = new Pool(device, this.maxWords);
    void device.lost.then((loss) => (this.loss = loss));
  }

  get isLost(): boolean {
    return this.loss !== undefined;
  }

  /** For shaders with one group of storage buffers. */
  layoutOf(...access: readonly ("read" | "write")[]): GPUBindGroupLayout {
    const entries = access.map((kind, binding): GPUBindGroupLayoutEntry => {
      const type = kind === "read" ? "read-only-storage" : "storage";
      return { binding, visibility: COMPUTE_STAGE, buffer: { type } };
    });
    return this.device.createBindGroupLayout({ entries });
  }

  pipelineOf(bindings: GPUBindGroupLayout, compute: GPUProgrammableStage): GPUComputePipeline {
    const layout = this.device.createPipelineLayout({ bindGroupLayouts: [bindings] });
    return this.device.createComputePipeline({ layout, compute });
  }

  bind(layout: GPUBindGroupLayout, resources: readonly GPUBufferBinding[]): GPUBindGroup {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return this.device.createBindGroup({ layout, entries });
  }

  upload({ buffer, word, numbers }: Region): void {
    for (let at = 0; at < numbers.length; at += PIECE) {
      const piece = numbers.subarray(at, at + PIECE);
      this.staging.set(piece);
      this.device.queue.writeBuffer(buffer, 4 * (word + at), this.staging, 0, piece.length);
    }
  }

  /**
   * Runs the job that `prepare` gives, and fetches its results. All of `prepare` happens before this
   * returns, and whatever the device refuses in it is an error too.
   */
  async perform(prepare: () => Job): Promise<void> {
    const { device, pool } = this;
    if (this.loss) this.fail(this.loss.message);
    const copies = new Map<GPUBuffer, readonly Region[]>();
    let errors: Promise<(GPUError | null)[]>;
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
    try {
      this.submit(prepare(), copies);
    } finally {
      errors = Promise.all(ERROR_FILTERS.map(() => device.popErrorScope()));
    }

    const outcomes = await Promise.allSettled([
      errors.then((found) => found.forEach((error) => error && raise(error))),
      ...[...copies].map(([copy, regions]) => fetchFrom(copy, regions)),
    ]);
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (!failure) return pool.giveBack([...copies.keys()]);
    pool.discard([...copies.keys()]);
    // The news of a loss may come a moment after its effects.
    await Promise.race([device.lost, new Promise((resolve) => setTimeout(resolve, 50))]);
    this.fail(reasonOf(failure.reason));
  }

  private submit({ dispatches, wanted }: Job, copies: Map<GPUBuffer, readonly Region[]>): void {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const { pipeline, bindings, workgroups } of dispatches) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindings);
      pass.dispatchWorkgroups(workgroups);
    }
    pass.end();

    for (const source of new Set(wanted.map(({ buffer }) => buffer))) {
      const regions = wanted.filter(({ buffer }) => buffer === source);
      const words = regions.reduce((sum, { numbers }) => sum + numbers.length, 0);
      const copy = this.pool.take(words, "reading");
      copies.set(copy, regions);
      let at = 0;
      for (const { word, numbers } of regions) {
        encoder.copyBufferToBuffer(source, 4 * word, copy, 4 * at, 4 * numbers.length);
        at += numbers.length;
      }
    }
    this.device.queue.submit([encoder.finish()]);
  }

  private fail(reason: string): never {
    if (this.loss) {
      refuse("backend", `the GPU device was lost: ${this.loss.message.trim()}`, {
        hint: "compile the recipe again, with a new device if you gave one; if it goes on, check the driver or use the `wasm` back end",
      });
    }
    refuse("backend", `the GPU refused the work: ${reason.trim().split("\n")[0]}`, {
      hint: "if it is out of memory, score fewer episodes at a time; the `wasm` back end needs no GPU",
    });
  }
}

function raise({ message }: GPUError): never {
  throw new Error(message);
}

async function fetchFrom(copy: GPUBuffer, regions: readonly Region[]): Promise<void> {
  await copy.mapAsync(MAP_FOR_READING);
  const words = new Float32Array(copy.getMappedRange());
  let at = 0;
  for (const { numbers } of regions) numbers.set(words.subarray(at, (at += numbers.length)));
  copy.unmap();
}
