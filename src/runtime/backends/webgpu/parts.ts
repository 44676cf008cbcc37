/** Cuts a batch into parts of whole groups, each within what a device can bind and dispatch. */

import { refuse } from "../../../base/diagnostic.js";
import { counted, significant } from "../../../base/wording.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import { FRAME, type Frame, type Table } from "../../../compiler/targets/wgsl/frame.js";
import type { Level } from "../../../parser/syntax.js";
import { firstWhere, type Shape } from "../../columns/shape.js";
import { cutIntoTiles, groupWork } from "../tiles.js";

/** The elements for one workgroup: enough to keep its lanes busy, and few enough for many tiles. */
const TILE_SIZE = 2048;

export interface Limits {
  readonly maxWords: number;
  readonly maxWorkgroups: number;
}

/** The elements `from <= index < to` of a column, which start at `word` in their buffer. */
export interface Piece {
  readonly word: number;
  readonly from: number;
  readonly to: number;
}

export interface Part {
  /** The words of binding 0: the addresses of the columns, the tiles and the tables of offsets. */
  readonly frame: Uint32Array<ArrayBuffer>;
  readonly pieces: ReadonlyMap<PlanNode, Piece>;
  /** The size of the part's buffer of columns. */
  readonly words: number;
  readonly workgroups: number;
}

type GroupRange = readonly [first: number, last: number];

export class Partition {
  /** The columns that all parts share, and the frame for stages over the whole batch. */
  readonly whole: Part;
  readonly parts: Part[] = [];
  private readonly splitColumns: readonly PlanNode[];

  constructor(
    private readonly frame: Frame,
    private readonly shape: Shape,
    limits: Limits,
  ) {
    const groups = shape.count("group");
    const all: GroupRange = [0, groups];
    const slots = [...frame.plan.slots.keys()];
    this.splitColumns = slots.filter((column) => !frame.whole.has(column));

    // Word 0 of the shared buffer is the fault flag.
    const { pieces, words } = this.layOut([...frame.whole], all, 1);
    const isNeeded = ({ per }: Table): boolean =>
      (per === "batch" || per === "group") &&
      frame.plan.stages.some(({ kind }) => kind === "batch");
    const wholeFrame = this.frameOf(all, [], new Map(), pieces, isNeeded);
    this.whole = { frame: wholeFrame, pieces, words, workgroups: 1 };
    if (Math.max(words, wholeFrame.length) > limits.maxWords) {
      tooLarge(`a batch of ${counted(groups, "group")}`, limits);
    }

    const workBefore = groupWork(shape, frame.plan);
    const fits = ([first, last]: GroupRange): boolean => {
      const tiles = Math.min(
        last - first,
        Math.ceil((workBefore(last) - workBefore(first)) / TILE_SIZE),
      );
      const words = Math.max(
        this.layOut(this.splitColumns, [first, last], 0).words,
        this.frameWords([first, last]) + tiles,
      );
      return tiles <= limits.maxWorkgroups && words <= limits.maxWords;
    };
    for (let first = 0, last: number; first < groups; first = last) {
      last = fits([first, groups])
        ? groups
        : firstWhere(first, groups, (next) => !fits([first, next + 1]));
      if (last === first) {
        tooLarge(
          `a group of ${counted(workBefore(first + 1) - workBefore(first), "element")}`,
          limits,
        );
      }
      const tiles = cutIntoTiles(last - first, (group) => workBefore(first + group), TILE_SIZE);
      this.parts.push(
        this.partOf(
          [first, last],
          tiles.map((group) => first + group),
        ),
      );
    }
  }

  private partOf(range: GroupRange, tiles: Int32Array): Part {
    const { pieces, words } = this.layOut(this.splitColumns, range, 0);
    const frame = this.frameOf(range, tiles, pieces, this.whole.pieces, () => true);
    return { frame, pieces, words, workgroups: tiles.length - 1 };
  }

  private elementsOf(level: Level, [first, last]: GroupRange): [from: number, to: number] {
    if (level === "batch") return [0, 1];
    const bounds = this.shape.bounds("group", level);
    return [bounds[first]!, bounds[last]!];
  }

  private layOut(
    columns: readonly PlanNode[],
    range: GroupRange,
    words: number,
  ): Pick<Part, "pieces" | "words"> {
    const pieces = new Map<PlanNode, Piece>();
    for (const column of columns) {
      const [from, to] = this.elementsOf(column.level, range);
      pieces.set(column, { word: words, from, to });
      words += to - from;
    }
    return { pieces, words };
  }

  private get headWords(): number {
    return FRAME.slots + this.frame.plan.slots.size + this.frame.tables.length;
  }

  /**
   * The size of a frame without its tiles' starts. It includes the word for the last tile's end.
   */
  private frameWords(range: GroupRange, isNeeded: (table: Table) => boolean = () => true): number {
    return this.frame.tables.filter(isNeeded).reduce((sum, { per }) => {
      const [from, to] = this.elementsOf(per, range);
      return sum + to - from + 1;
    }, this.headWords + 1);
  }

  private frameOf(
    range: GroupRange,
    tiles: ArrayLike<number>,
    split: Part["pieces"],
    whole: Part["pieces"],
    isNeeded: (table: Table) => boolean,
  ): Part["frame"] {
    const { plan, tables } = this.frame;
    const frame = new Uint32Array(this.frameWords(range, isNeeded) + Math.max(tiles.length - 1, 0));
    for (const [column, { word, from }] of split) {
      frame[FRAME.slots + plan.slots.get(column)!] = word - from;
    }
    for (const [column, { word }] of whole) frame[FRAME.slots + plan.slots.get(column)!] = word - 1;

    let end = this.headWords;
    const append = (word: number, entries: ArrayLike<number>, from: number): void => {
      frame[word] = end - from;
      frame.set(entries, end);
      end += entries.length;
    };
    append(FRAME.tiles, tiles, 0);
    tables.forEach((table, at) => {
      if (!isNeeded(table)) return;
      const [from, to] = this.elementsOf(table.per, range);
      const entries = this.shape[table.kind](table.per, table.of).subarray(from, to + 1);
      append(FRAME.slots + plan.slots.size + at, entries, from);
    });
    return frame;
  }
}

function tooLarge(what: string, { maxWords }: Limits): never {
  const limit = `${significant(maxWords / 2 ** 18, 4)} MiB`;
  refuse(
    "limit",
    `${what} needs more than the ${limit} that this GPU can bind, and cannot be split`,
    {
      hint: "score less at a time, or use the `wasm` back end",
    },
  );
}
