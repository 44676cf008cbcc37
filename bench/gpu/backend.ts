/** The interface between the GPU benchmark and the back ends that it measures. */

import type { CompileOptions } from "rewardc";
import type { Timer } from "../measure.js";

/** The checks and benchmarks of one back end, in Node or in Python. */
export interface Suite {
  readonly device: string;
  /** Whether the CPU stands in for a GPU. */
  readonly isSoftware: boolean;
  /** Each part receives `--rows`, and rejects if it fails. */
  readonly parts: readonly ((rows: number | undefined) => Promise<void>)[];
}

/** A GPU back end that runs in Node. */
export interface GpuBackend {
  /** The options that select this back end. */
  readonly options: CompileOptions;
  readonly device: string;
  /** Whether the CPU stands in for a GPU. */
  readonly isSoftware: boolean;
  /** Whether the back end runs on the card with this CUDA name. */
  runsOn(card: string): boolean;
  /** The most bytes that one array may have. */
  readonly maxBytes: number;
  /** Puts `rows` rows of logits on the device, by repeating the rows of `tile`. */
  uploadLogits(tile: Float32Array, rows: number): Promise<DeviceLogits>;
  /** Counts the dispatches and new buffers of some work, if the back end can observe them. */
  count?(work: () => Promise<unknown>): Promise<Counts>;
}

export interface DeviceLogits {
  /** Scores the logits, and returns columns of entropy, top1 and top2 on the host. */
  score(): Promise<ArrayLike<number>[]>;
  /** Times the kernel alone by the device's clock, if it has one. */
  readonly kernel?: Timer;
  /** Copies the logits within the device. */
  copy(): Promise<unknown>;
  dispose(): void;
}

export interface Counts {
  dispatches: number;
  newBuffers: number;
}
