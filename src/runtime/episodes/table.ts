/** Takes in the episodes of one variant, and keeps of each only what the back end will need. */

import { isNumeric, type Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { nameOf } from "../../compiler/plan/describe.js";
import { refuse } from "../../parser/diagnostic.js";
import { counted, quote } from "../../parser/wording.js";
import { detach, emptyOf, type Cell, type Column, type Opaque } from "../columns.js";
import type { Locate } from "../places.js";
import { interpret } from "../reference/interpret.js";
import type { Scoring } from "../scoring.js";
import { boundsOf, countingTo, MAX_ELEMENTS, NO_TOKENS, Shape } from "../shape.js";
import type { JsonObject } from "../values.js";
import { fieldReaders, givenLookup, lookupOf, type FieldReader } from "./fields.js";
import type { Givens } from "./given.js";
import { GrowingColumn } from "./growing.js";
import { BadRecord, EpisodeRecord, MAX_EPISODE_LENGTH, type Lookup } from "./record.js";
import type { Variant } from "./variant.js";

/** A chunk is full at this many episodes, or at this many characters and cells. */
const CHUNK_EPISODES = 512;
const CHUNK_SIZE = 2_000_000;

/** An episode, and where it belongs. */
export interface Entry {
  readonly fields: JsonObject;
  readonly index: number;
  readonly batch: number;
  readonly group: number;
}

/** A finished table. Its rows are episodes, and values of a group or a batch stand on each. */
export interface Rows {
  readonly variant: Variant;
  /** For each row: its index in the input, its batch and its group. */
  readonly episodes: Int32Array;
  readonly batches: Int32Array;
  readonly groups: Int32Array;
  readonly starts: { readonly step: Int32Array; readonly token: Int32Array };
  readonly columns: ReadonlyMap<Node, Column | Uint8Array>;
}

interface Chunk {
  readonly episodes: number[];
  readonly stepCounts: number[];
  readonly tokenCounts: number[];
  readonly cells: Map<Node, Cell[]>;
  size: number;
}

export class Table {
  private readonly readers: readonly (readonly [Node, FieldReader])[];
  private readonly stepArrays: readonly Lookup[];
  private readonly kept: ReadonlyMap<Node, Store>;
  /** For each input of a group or a batch: the first episode of each unit, and its value's key. */
  private readonly agreed = new Map<Node, Map<number, readonly [episode: number, key: number]>>();
  private readonly episodes = new GrowingColumn(Int32Array);
  private readonly batches = new GrowingColumn(Int32Array);
  private readonly groups = new GrowingColumn(Int32Array);
  private readonly stepCounts = new GrowingColumn(Int32Array);
  private readonly tokenCounts = new GrowingColumn(Int32Array);
  private elements = 0;
  private chunk: Chunk;

  constructor(
    readonly variant: Variant,
    private readonly scoring: Scoring,
    givens: Givens,
    private readonly locate: Locate,
  ) {
    const { program, settings } = scoring;
    // Whether a grader has to be asked decides what else is read, so that comes first.
    const nodes = variant.read.toSorted(
      (a, b) => Number(b.op === "absent") - Number(a.op === "absent"),
    );
    this.readers = [...fieldReaders(nodes, { program, params: settings.params, givens })];
    this.stepArrays = [
      ...[...program.inputs.values()].map(lookupOf),
      ...variant.read.flatMap((node) => (node.op === "primitive" ? givenLookup(node, givens) : [])),
    ].filter(({ level, mayBeArray }) => level === "step" && mayBeArray);
    this.kept = new Map(variant.kept.map((node) => [node, storeFor(node)]));
    this.chunk = this.emptyChunk();
  }

  get isFull(): boolean {
    return this.chunk.episodes.length >= CHUNK_EPISODES || this.chunk.size >= CHUNK_SIZE;
  }

  add(entry: Entry): void {
    const { variant, chunk } = this;
    const record = new EpisodeRecord(entry.fields, this.stepArrays, variant.hasSteps);
    const tokens = this.addCounts(record);
    chunk.episodes.push(entry.index);
    this.episodes.push(entry.index);
    this.batches.push(entry.batch);
    this.groups.push(entry.group);

    const place = (): string => this.locate(entry.index);
    const asked = new Set<Node>();
    for (const [node, read] of this.readers) {
      const cells = chunk.cells.get(node)!;
      const first = cells.length;
      if (variant.forGraders.get(node)?.some((absent) => asked.has(absent)) === false) {
        const count =
          node.level === "token" ? tokens : node.level === "step" ? record.stepCount : 1;
        for (let left = count; left > 0; left--) cells.push(emptyOf(node));
        continue;
      }
      read(record, cells, place);
      if (node.op === "absent" && cells.includes(1, first)) asked.add(node);
      if (isFiner("episode", node.level)) this.expectAgreement(node, cells[first]!, entry);
      for (let at = first; at < cells.length; at++) chunk.size += sizeOf(cells[at]!);
    }
  }

  /** Does the early work on the episodes that were added, and lets their texts go. */
  async flush(): Promise<void> {
    const { chunk, variant, scoring } = this;
    if (chunk.episodes.length === 0) return;
    this.chunk = this.emptyChunk();

    const columns = new Map<Node, Column>();
    for (const [node, cells] of chunk.cells) {
      columns.set(
        node,
        isNumeric(node) ? new Float64Array(cells as number[]) : (cells as Opaque[]),
      );
    }
    for (const node of variant.params) {
      columns.set(node, Float64Array.of(scoring.settings.params.get(node.name)!));
    }
    const shape = new Shape({
      episode: countingTo(chunk.episodes.length),
      step: boundsOf(chunk.stepCounts),
      token: variant.hasTokens ? boundsOf(chunk.tokenCounts) : NO_TOKENS,
    });
    await interpret(
      variant.kept,
      columns,
      scoring.computeFor(shape, (row) => this.locate(chunk.episodes[row]!)),
    );

    for (const [node, kept] of this.kept) {
      const column = columns.get(node)!;
      if (!Array.isArray(kept)) (column as Float64Array).forEach((number) => kept.push(number));
      else keepTexts(column as Opaque[], kept);
    }
  }

  async finish(): Promise<Rows> {
    await this.flush();
    const columns = [...this.kept].map(
      ([node, kept]) => [node, Array.isArray(kept) ? kept : kept.finish()] as const,
    );
    return {
      variant: this.variant,
      episodes: this.episodes.finish(),
      batches: this.batches.finish(),
      groups: this.groups.finish(),
      starts: {
        step: boundsOf(this.stepCounts.finish()),
        token: boundsOf(this.tokenCounts.finish()),
      },
      columns: new Map(columns),
    };
  }

  private emptyChunk(): Chunk {
    const cells = new Map(this.variant.read.map((node): [Node, Cell[]] => [node, []]));
    return { episodes: [], stepCounts: [], tokenCounts: [], cells, size: 0 };
  }

  /** Notes how many steps and tokens an episode has, as far as they matter, and gives its tokens. */
  private addCounts(record: EpisodeRecord): number {
    const { variant, chunk } = this;
    const steps = variant.hasSteps ? record.stepCount : 0;
    chunk.stepCounts.push(steps);
    this.stepCounts.push(steps);

    let tokens = 0;
    for (let step = 0; variant.hasTokens && step < steps; step++) {
      const count = record.tokenCount(step);
      chunk.tokenCounts.push(count);
      this.tokenCounts.push(count);
      tokens += count;
    }
    chunk.size += steps + tokens;
    this.elements += steps + tokens;
    if (Math.max(steps, tokens) > MAX_EPISODE_LENGTH) {
      throw new BadRecord(
        `an episode may have at most ${counted(MAX_EPISODE_LENGTH, "step")}, and as many tokens`,
      );
    }
    if (this.elements > MAX_ELEMENTS) {
      throw new BadRecord(`one call scores at most ${counted(MAX_ELEMENTS, "step")} and tokens`);
    }
    return tokens;
  }

  private expectAgreement(node: Node, cell: Cell, entry: Entry): void {
    if (!this.agreed.has(node)) this.agreed.set(node, new Map());
    const units = this.agreed.get(node)!;
    const unit = node.level === "group" ? entry.group : entry.batch;
    const key =
      typeof cell === "number" ? cell + 0 : this.scoring.keys.numberOf(JSON.stringify(cell));
    if (!units.has(unit)) units.set(unit, [entry.index, key]);
    const [first, expected] = units.get(unit)!;
    if (Object.is(key, expected)) return;

    const name = quote(node.op === "absent" ? node.name : nameOf(node));
    refuse(
      "input",
      `${this.locate(entry.index)}: ${name} is not the same as in ${this.locate(first)}`,
      {
        span: node.span,
        label: `it has one value for each ${node.level}`,
      },
    );
  }
}

type Store = GrowingColumn<Float64Array | Uint8Array> | Opaque[];

function storeFor(node: Node): Store {
  if (!isNumeric(node)) return [];
  const fitsInByte = node.type === "bool" && !node.optional;
  return new GrowingColumn<Float64Array | Uint8Array>(fitsInByte ? Uint8Array : Float64Array);
}

function sizeOf(cell: Cell): number {
  if (typeof cell === "string") return cell.length;
  return Array.isArray(cell) ? (cell as string[]).reduce((sum, item) => sum + item.length, 1) : 1;
}

/** Texts that the back end needs. Neighbours that are equal are kept once. */
function keepTexts(column: readonly Opaque[], kept: Opaque[]): void {
  for (const cell of column) {
    const previous = kept.at(-1);
    kept.push(cell === previous ? previous : detach(cell));
  }
}
