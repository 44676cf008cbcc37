/** An append-only column of numbers. It is stored in blocks, so growing copies nothing. */
export class GrowingColumn<Numbers extends Float64Array | Int32Array | Uint8Array> {
  length = 0;
  private blocks: Numbers[] = [];
  private free = 0;

  constructor(private readonly type: new (length: number) => Numbers) {}

  push(value: number): void {
    if (this.free === 0) {
      this.free = Math.min(Math.max(this.length, 64), 65_536);
      this.blocks.push(new this.type(this.free));
    }
    const block = this.blocks[this.blocks.length - 1]!;
    block[block.length - this.free--] = value;
    this.length++;
  }

  append(values: Iterable<number>): void {
    for (const value of values) this.push(value);
  }

  /** Concatenates the blocks into one array, and frees them. */
  finish(): Numbers {
    const whole = new this.type(this.length);
    let at = 0;
    for (const block of this.blocks.splice(0)) {
      whole.set(block.subarray(0, this.length - at), at);
      at += block.length;
    }
    return whole;
  }
}
