/** Takes in the episodes of one variant, and keeps of each only what the back end will need. */

import type { Node } from "../../compiler/graph.js";
import { BOOL, isNumeric, type HostValue } from "../../compiler/types/type.js";
import { detach, type Column } from "../columns/columns.js";
import type { Locate } from "../columns/places.js";
import { offsetsOf } from "../columns/shape.js";
import type { Scoring } from "../scoring/scoring.js";
import { digest, emptyChunk, type Chunk } from "./chunk.js";
import type { Givens } from "./given.js";
import { GrowingColumn } from "./growing.js";
import { EpisodeReader, type Entry } from "./reader.js";
import type { Specialization } from "./specialization.js";

/** A chunk is full at this many episodes, or at this many characters and cells. */
const CHUNK_EPISODES = 512;
const CHUNK_SIZE = 2_000_000;
/** Reading goes on while this many full chunks wait for graders, so one slow call holds nothing up. */
const OPEN_CHUNKS = 16;

/** A finished table. Its rows are episodes, and values of a group or a batch stand on each. */
export interface Rows {
  readonly variant: Specialization;
  /** For each row: its index in the input, and its group. */
  readonly episodes: Int32Array;
  readonly groups: Int32Array;
  /** Only for the levels that the variant has. */
  readonly starts: { readonly step: Int32Array; readonly token: Int32Array };
  readonly columns: ReadonlyMap<Node, Column | Uint8Array>;
}

type Store = GrowingColumn<Float64Array | Uint8Array> | HostValue[];

export class Table {
  private readonly reader: EpisodeReader;
  private readonly stores: readonly Store[];
  private readonly episodes = new GrowingColumn(Int32Array);
  private readonly groups = new GrowingColumn(Int32Array);
  private readonly stepCounts = new GrowingColumn(Int32Array);
  private readonly tokenCounts = new GrowingColumn(Int32Array);
  private chunk: Chunk | undefined;
  /** The chunks at work, oldest first, and how full they are together. */
  private readonly open: { readonly fullness: number; readonly work: Promise<Column[]> }[] = [];
  private backlog = 0;

  constructor(
    private readonly variant: Specialization,
    private readonly scoring: Scoring,
    givens: Givens,
    private readonly locate: Locate,
  ) {
    this.reader = new EpisodeReader(variant, scoring, givens, locate);
    this.stores = variant.kept.map(storeFor);
  }

  add(entry: Entry): void {
    const { variant } = this;
    if (variant.readsBatchEarly && this.chunk?.trainStep !== entry.trainStep) this.seal();
    const chunk = (this.chunk ??= emptyChunk(variant, entry.trainStep));
    this.reader.read(entry, chunk);
    this.groups.push(entry.group);
    if (fullnessOf(chunk) >= 1) this.seal();
  }

  /** Gives a promise only where reading has to wait, since after most episodes it need not. */
  catchUp(): Promise<void> | undefined {
    return this.backlog > OPEN_CHUNKS ? this.collect(OPEN_CHUNKS) : undefined;
  }

  async finish(): Promise<Rows> {
    this.seal();
    await this.collect(-1);
    const { variant } = this;
    const columns = this.stores.map((store) => (Array.isArray(store) ? store : store.finish()));
    return {
      variant,
      episodes: this.episodes.finish(),
      groups: this.groups.finish(),
      starts: {
        step: offsetsOf(this.stepCounts.finish()),
        token: offsetsOf(this.tokenCounts.finish()),
      },
      columns: new Map(variant.kept.map((node, place) => [node, columns[place]!])),
    };
  }

  /** Starts the early work on the chunk that is being filled. */
  private seal(): void {
    const { chunk } = this;
    if (!chunk) return;
    this.chunk = undefined;
    this.episodes.append(chunk.episodes);
    if (this.variant.hasSteps) this.stepCounts.append(chunk.stepCounts);
    this.tokenCounts.append(chunk.tokenCounts);

    const fullness = fullnessOf(chunk);
    const work = digest(chunk, this.variant, this.scoring, this.locate);
    // Its failure is reported in its turn, by `collect`.
    work.catch(() => undefined);
    this.open.push({ fullness, work });
    this.backlog += fullness;
  }

  /** Stores the results of the oldest chunks, until no more than `backlog` is left. */
  private async collect(backlog: number): Promise<void> {
    while (this.backlog > backlog && this.open.length > 0) {
      const { fullness, work } = this.open.shift()!;
      this.backlog -= fullness;
      (await work).forEach((column, place) => {
        const store = this.stores[place]!;
        if (Array.isArray(store)) keepTexts(column as HostValue[], store);
        else store.append(column as Float64Array);
      });
    }
  }
}

function fullnessOf({ episodes, size }: Chunk): number {
  return Math.max(episodes.length / CHUNK_EPISODES, size / CHUNK_SIZE);
}

function storeFor(node: Node): Store {
  if (!isNumeric(node)) return [];
  const fitsInByte = node.type === BOOL && !node.optional;
  return new GrowingColumn<Float64Array | Uint8Array>(fitsInByte ? Uint8Array : Float64Array);
}

/** Texts that the back end needs. Neighbours that are equal are kept once. */
function keepTexts(column: readonly HostValue[], kept: HostValue[]): void {
  for (const cell of column) {
    const previous = kept.at(-1);
    kept.push(cell === previous ? previous : detach(cell));
  }
}
