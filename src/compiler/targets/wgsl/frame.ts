/**
 * The memory layout of the shaders. All columns share two buffers, so no recipe runs out of
 * bindings. A third buffer, the frame, holds the address of each column and table, and then the
 * tables.
 *
 * Indexes count from the start of the whole batch. If a buffer holds only part of the batch, a
 * column's address is where its element 0 would be, modulo 2^32.
 */

import type { Level } from "../../../parser/syntax.js";
import { reachable } from "../../dag.js";
import type { PlanNode } from "../../plan/nodes.js";
import type { Plan } from "../../plan/plan.js";

/** The first words of the frame. The addresses of the tables follow those of the slots. */
export const FRAME = { zero: 0, tiles: 1, slots: 2 } as const;

/** The workgroup size of a stage. Every WebGPU device supports this many invocations. */
const LANES = 128;

export const FRAME_BINDING = "@group(0) @binding(0) var<storage, read> frame: array<u32>;";

export const BINDINGS = `
@group(0) @binding(1) var<storage, read_write> part: array<f32>;
@group(0) @binding(2) var<storage, read_write> whole: Whole;
struct Whole { fault: atomic<u32>, columns: array<f32> }

const LANES = ${LANES}u;
var<private> checks_pass = true;`.trim();

/**
 * An index table. For each element of `per`, `bounds` has its first element of the finer level
 * `of`, with the total count at the end. `owners` has the element of the coarser level `of` that
 * contains it.
 */
export interface Table {
  readonly kind: "bounds" | "owners";
  readonly per: Level;
  readonly of: Level;
}

export class Frame {
  /** The tables that the printed code uses, in the order of their addresses. */
  readonly tables: Table[] = [];
  /** The columns that a stage over the batch reads or writes. They cannot be split into parts. */
  readonly whole: ReadonlySet<PlanNode>;

  constructor(readonly plan: Plan) {
    const isColumn = (node: PlanNode): boolean => plan.slots.has(node);
    const ofBatch = [...plan.slots.keys()].filter(({ level }) => level === "batch");
    const operands = ofBatch.flatMap((node) => (node.op === "host" ? [] : node.operands));
    this.whole = new Set([...ofBatch, ...reachable(operands, isColumn).filter(isColumn)]);
  }

  cell(column: PlanNode, index: string): string {
    const word = FRAME.slots + this.plan.slots.get(column)!;
    return `${this.whole.has(column) ? "whole.columns" : "part"}[frame[${word}] + ${index}]`;
  }

  /** Code for the index of the first `of` element within the `per` element at `index`. */
  start(per: Level, of: Level, index: string): string {
    return per === of ? index : this.entry({ kind: "bounds", per, of }, index);
  }

  /** Code for the index of the `of` element that contains the `per` element at `index`. */
  owner(per: Level, of: Level, index: string): string {
    return of === "batch" ? "0u" : this.entry({ kind: "owners", per, of }, index);
  }

  private entry(wanted: Table, index: string): string {
    const isWanted = ({ kind, per, of }: Table): boolean =>
      kind === wanted.kind && per === wanted.per && of === wanted.of;
    if (!this.tables.some(isWanted)) this.tables.push(wanted);
    const word = FRAME.slots + this.plan.slots.size + this.tables.findIndex(isWanted);
    return `frame[frame[${word}] + ${index}]`;
  }
}
