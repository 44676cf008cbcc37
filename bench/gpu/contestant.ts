/** What the benchmark asks of a GPU back end. */

import type { CompileOptions } from "rewardc";
import type { Timer } from "../measure.js";

/** Whatever the benchmark can be asked to run. */
export interface Entrant {
  readonly device: string;
  /** Whether the CPU stands in for a GPU. */
  readonly isSoftware: boolean;
  /** Each is given `--rows`, and rejects if it fails. */
  readonly parts: readonly ((rows: number | undefined) => Promise<void>)[];
}

/** A back end of Node's. */
export interface Contestant {
  /** How to compile for it. */
  readonly options: CompileOptions;
  readonly device: string;
  /** Whether the CPU stands in for a GPU. */
  readonly isSoftware: boolean;
  /** Whether it runs on the card that CUDA calls so. */
  runsOn(card: string): boolean;
  /** The most bytes that one array may have. */
  readonly mostBytes: number;
  /** Puts so many rows on the device, by repeating those of `tile`. */
  holdLogits(tile: Float32Array, rows: number): Promise<HeldLogits>;
  /** What some work asks of the device, where that can be seen. */
  count?(work: () => Promise<unknown>): Promise<Counts>;
}

export interface HeldLogits {
  /** Scores them, and gives each row's entropy, top1 and top2 on the host, a column for each. */
  score(): Promise<ArrayLike<number>[]>;
  /** The device's own time for their summaries alone, where it has a clock. */
  readonly kernel?: Timer;
  /** Copies them within the device. */
  copy(): Promise<unknown>;
  dispose(): void;
}

export interface Counts {
  dispatches: number;
  newBuffers: number;
}
