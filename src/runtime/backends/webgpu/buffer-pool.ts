/** A pool of GPU buffers, which later batches and recipes reuse. */

/** The flags of `GPUBufferUsage`, which is not a global in Node. */
export const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, storage: 0x80 } as const;

const PURPOSES = {
  storage: USAGE.storage | USAGE.copySource | USAGE.copyTarget,
  reading: USAGE.mapRead | USAGE.copyTarget,
};

const MIN_BYTES = 256;
/** Beyond either limit, the buffers that have been idle longest are destroyed. */
const [MAX_IDLE_BUFFERS, MAX_IDLE_BYTES] = [64, 2 ** 29];

export class BufferPool {
  private readonly idle: GPUBuffer[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly maxWords: number,
  ) {}

  /** Sizes are rounded up to a power of two, so that batches of about one size share buffers. */
  take(words: number, purpose: keyof typeof PURPOSES): GPUBuffer {
    const size = Math.min(
      2 ** Math.ceil(Math.log2(Math.max(4 * words, MIN_BYTES))),
      4 * this.maxWords,
    );
    const usage = PURPOSES[purpose];
    const index = this.idle.findLastIndex(
      (buffer) => buffer.size === size && buffer.usage === usage,
    );
    return index < 0 ? this.device.createBuffer({ size, usage }) : this.idle.splice(index, 1)[0]!;
  }

  release(buffers: readonly GPUBuffer[]): void {
    const { idle } = this;
    idle.push(...buffers);
    let bytes = idle.reduce((sum, { size }) => sum + size, 0);
    while (idle.length > MAX_IDLE_BUFFERS || bytes > MAX_IDLE_BYTES) {
      const oldest = idle.shift()!;
      bytes -= oldest.size;
      oldest.destroy();
    }
  }

  /**
   * Destroys these buffers and all idle ones, because after a failure any of them may be invalid.
   */
  discard(buffers: readonly GPUBuffer[]): void {
    for (const buffer of [...buffers, ...this.idle.splice(0)]) buffer.destroy();
  }
}
