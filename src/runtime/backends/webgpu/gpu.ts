/**
 * Wraps a `GPUDevice`: it submits work, moves data, and turns the device's failures into errors.
 */

import { refuse } from "../../../base/diagnostic.js";
import { reasonOf } from "../../../base/json.js";
import { BufferPool } from "./buffer-pool.js";

const COMPUTE_STAGE = 0x4;
const MAP_FOR_READING = 0x1;
const ERROR_FILTERS = ["validation", "internal", "out-of-memory"] as const;
/** The cap on a binding's size, which keeps every index in a shader far from overflow. */
const MAX_BINDING_BYTES = 2 ** 31 - 256;

/** Columns are rounded to f32 and uploaded this many numbers at a time. */
const UPLOAD_CHUNK = 2 ** 18;

/** A range of a buffer that starts at `word`, and the host's copy of its numbers. */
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

/** Dispatches to run, and the regions to read back afterwards. */
export interface Job {
  readonly dispatches: readonly Dispatch[];
  readonly readBack: readonly Region[];
}

export class Gpu {
  /** The most 32-bit words in one binding. */
  readonly maxWords: number;
  readonly maxWorkgroups: number;
  readonly pool: BufferPool;
  private loss: GPUDeviceLostInfo | undefined;
  private readonly staging = new Float32Array(UPLOAD_CHUNK);

  constructor(readonly device: GPUDevice) {
    const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupsPerDimension } =
      device.limits;
    this.maxWords =
      4 * Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize, MAX_BINDING_BYTES) / 16);
    this.maxWorkgroups = maxComputeWorkgroupsPerDimension;
    this.pool = new BufferPool(device, this.maxWords);
    void device.lost.then((loss) => (this.loss = loss));
  }

  get isLost(): boolean {
    return this.loss !== undefined;
  }

  /** The layout of a bind group of storage buffers. */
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
    for (let at = 0; at < numbers.length; at += UPLOAD_CHUNK) {
      const piece = numbers.subarray(at, at + UPLOAD_CHUNK);
      this.staging.set(piece);
      this.device.queue.writeBuffer(buffer, 4 * (word + at), this.staging, 0, piece.length);
    }
  }

  /**
   * Runs the job that `prepare` returns, and reads back its results. `prepare` is called
   * synchronously, inside error scopes, so whatever the device refuses in it is reported too.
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
      errors.then((reported) => reported.forEach((error) => error && raise(error))),
      ...[...copies].map(([copy, regions]) => fetchFrom(copy, regions)),
    ]);
    const failure = outcomes.find((result) => result.status === "rejected");
    if (!failure) return pool.release([...copies.keys()]);
    pool.discard([...copies.keys()]);
    // `device.lost` may resolve a moment after the calls that the loss made fail.
    await Promise.race([device.lost, new Promise((resolve) => setTimeout(resolve, 50))]);
    this.fail(reasonOf(failure.reason));
  }

  private submit({ dispatches, readBack }: Job, copies: Map<GPUBuffer, readonly Region[]>): void {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const { pipeline, bindings, workgroups } of dispatches) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindings);
      pass.dispatchWorkgroups(workgroups);
    }
    pass.end();

    for (const source of new Set(readBack.map(({ buffer }) => buffer))) {
      const regions = readBack.filter(({ buffer }) => buffer === source);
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
