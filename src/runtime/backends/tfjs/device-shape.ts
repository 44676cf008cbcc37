import type { Level } from "../../../parser/syntax.js";
import type { Shape } from "../../columns/shape.js";
import { upload, type Tensor, type Tf } from "./library.js";

/** A batch's shape on the device: tables of indexes, each uploaded when it is first needed. */
export class DeviceShape {
  private readonly tables = new Map<Int32Array, Tensor>();

  constructor(
    readonly tf: Tf,
    readonly shape: Shape,
  ) {}

  /** `tf.gather` would fetch the indexes back from the device, to check them one by one. */
  gather(x: Tensor, indexes: Int32Array): Tensor {
    const { tf, tables } = this;
    if (!tables.has(indexes)) tables.set(indexes, tf.keep(tf.tensor(indexes, [indexes.length, 1])));
    return tf.gatherND(x, tables.get(indexes)!);
  }

  /** Broadcasts a column to a finer level. A batch-level value is left for tfjs to broadcast. */
  align(x: Tensor, from: Level, to: Level): Tensor {
    return from === to || from === "batch" ? x : this.gather(x, this.shape.owners(to, from));
  }

  /** The index of each element within its unit. */
  indexes(level: Level, within: Level): Tensor {
    const bounds = this.shape.bounds(within, level);
    const places = this.shape.owners(level, within).map((unit, at) => at - bounds[unit]!);
    return upload(this.tf, places);
  }

  dispose(): void {
    this.tf.dispose([...this.tables.values()]);
  }
}
