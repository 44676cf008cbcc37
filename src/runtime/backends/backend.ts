/** What scoring asks of a back end. */

import type { SummaryName } from "../../builtins/logits.js";
import type { Node } from "../../compiler/graph.js";
import type { Program } from "../../compiler/program.js";
import type { HostValue } from "../../compiler/types/type.js";
import type { Column } from "../columns/columns.js";
import type { Shape } from "../columns/shape.js";
import type { Compute } from "./reference/interpret.js";

/** Compiles a program for one set of sources. */
export type Backend = (program: Program, sources: readonly Node[]) => Executable;

/** Makes room for a batch. */
export type Executable = (shape: Shape) => Workspace;

export type SummaryColumns = Readonly<Record<SummaryName, Float64Array>>;

/** An array, or on `webgpu` a `GPUBuffer`. */
export type Logits = Float32Array | object;

/** The memory of one batch, where the back end reads it. It may be filled and run many times. */
export interface Workspace {
  /** The column of a source that is a number or a bool. What it holds at first is undefined. */
  column(source: Node): Float64Array;
  allocateNumbers(length: number): Float64Array;
  allocateLogits(length: number): Float32Array;
  /** How many logits a chunk holds, where it is no array but lies on this back end's device. */
  countLogits?(chunk: unknown): number | undefined;
  /**
   * Summarizes each row of `logits`, wherever they lie, into columns of this workspace. Gives the
   * first row that has no summaries though it does not start with NaN, or -1.
   */
  reduceLogits(logits: Logits, vocabulary: number, into: SummaryColumns): number | Promise<number>;
  run(texts: ReadonlyMap<Node, HostValue[]>, compute: Compute): Promise<RunResult>;
  dispose(): void;
}

export interface RunResult {
  /** The column of an output or an assumption, good until the workspace is used again. */
  read(root: Node): Column;
  /** Whether the back end has seen that inputs, assumptions and outputs are all sound. */
  readonly verified: boolean;
}
