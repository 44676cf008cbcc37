/** Buffers that are used again, by the next batch or the next recipe. */

/** The flags of `GPUBufferUsage`, which is no global in Node. */
export const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, storage: 0x80 } as const;

const PURPOSES = {
  storage: USAGE.storage | USAGE.copySource | USAGE.copyTarget,
  reading: USAGE.mapRead | USAGE.copyTarget,
};

const SMALLEST = 256;
/** What may lie idle. Beyond it, the buffers that have waited longest are destroyed. */
const [IDLE_BUFFERS, IDLE_BYTES] = [64, 2 ** 29];

export class Pool {
  private readonly idle: GPUBuffer[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly maxWords: number,
  ) {}

  /** Sizes are rounded up to a power of two, so that batches of about one size share buffers. */
  take(words: number, purpose: keyof typeof PURPOSES): GPUBuffer {
    const size = Math.min(
      2 ** Math.ceil(Math.log2(Math.max(4 * words, SMALLEST))),
      4 * this.maxWords,
    );
    const usage = PURPOSES[purpose];
    const place = this.idle.findLastIndex((found) => found.size === size && found.usage === usage);
    return place < 0 ? this.device.createBuffer({ size, usage }) : this.idle.splice(place, 1)[0]!;
  }

  giveBack(buffers: readonly GPUBuffer[]): void {
    const { idle } = this;
    idle.push(...buffers);
    let bytes = idle.reduce((sum, { size }) => sum + size, 0);
    while (idle.length > IDLE_BUFFERS || bytes > IDLE_BYTES) {
      const oldest = idle.shift()!;
      bytes -= oldest.size;
      oldest.destroy();
    }
  }

  /** After a failure nothing tells which buffers were never really made. */
  discard(buffers: readonly GPUBuffer[]): void {
    for (const buffer of [...buffers, ...this.idle.splice(0)]) buffer.destroy();
  }
}
