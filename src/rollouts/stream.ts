/** Files and trainers' dumps as one stream of native episodes. */

import type { JsonObject } from "../base/json.js";
import { counted, listOf, quote } from "../base/wording.js";
import type { EpisodeStream } from "../runtime/episodes/score.js";
import { originsOf } from "./batches/origins.js";
import { Runs } from "./batches/runs.js";
import { separatingHints, type Chunk, type Verdict } from "./batches/survey.js";
import { headLengthFor, TrainSteps } from "./batches/train-steps.js";
import { withoutCopies } from "./copies.js";
import { Cursor, type Records, type Remarks } from "./cursor.js";
import { isRotated } from "./endings.js";
import { FileReader, type Shared } from "./file-reader.js";
import { describeLeftOut } from "./left-out.js";
import type { Listing } from "./listing.js";
import { lookAhead } from "./lookahead.js";
import { UnknownPath } from "./mapping/path.js";
import { FieldRequest, type Field } from "./mapping/request.js";
import { Places } from "./places.js";

export interface ReadOptions {
  /** For each input, the path at which it stands, as in `{ success: "reward>=1" }`. */
  readonly map?: Readonly<Record<string, string>>;
  /** Drop the lines that cannot be read, such as a last one that is cut short. */
  readonly skipBad?: boolean;
  /** Once the reading ends, it gets a line of what was guessed, and one of what was dropped. */
  readonly onNote?: (note: string) => void;
}

export interface FileStream extends EpisodeStream {
  readonly chunks: Records;
}

/** `fields` are the recipe's inputs, which give types to texts. */
export function streamFiles(
  listing: Listing,
  options: ReadOptions = {},
  fields?: readonly Field[],
): FileStream {
  const reader = new Reader(listing, new FieldRequest(fields, options.map ?? {}), options);
  return {
    chunks: reader.read(),
    locate: (episode) => ({ name: reader.places.locate(episode), data: { episode } }),
  };
}

/** An audit reads one listing several times, and its files are compared once. */
const compared = new WeakMap<Listing, Promise<Listing>>();

function distinctFiles(listing: Listing, { plainNames }: FieldRequest): Promise<Listing> {
  if (!compared.has(listing)) compared.set(listing, withoutCopies(listing, plainNames));
  return compared.get(listing)!;
}

/** A pipe cannot be read twice, so the chunks that are looked at ahead of time are kept in `held`. */
async function* holding(
  first: Chunk,
  rest: AsyncIterator<Chunk>,
  held: Chunk[],
): AsyncGenerator<Chunk> {
  for (let next: Chunk | undefined = first; next; next = (await rest.next()).value) {
    held.push({ episodes: [...next.episodes], runs: next.runs });
    yield held.at(-1)!;
  }
}

class Reader {
  readonly places = new Places();
  private readonly remarks: Remarks;
  private readonly shared: Shared;
  private isEmpty = true;

  constructor(
    private listing: Listing,
    private readonly request: FieldRequest,
    private readonly options: ReadOptions,
  ) {
    this.remarks = { guesses: new Set(), dropped: options.skipBad ? { count: 0 } : undefined };
    this.shared = { request, found: new Set(), responses: 0 };
  }

  async *read(): Records {
    let separating: Verdict | undefined;
    try {
      this.listing = await distinctFiles(this.listing, this.request);
      const chunks = this.chunks();
      for await (const chunk of chunks) {
        let ready = [chunk];
        if (separating === undefined && chunk.runs.hints.length > 0) {
          const isPiped = this.listing.files.some((file) => file.size === undefined);
          separating = await separatingHints(
            isPiped ? holding(chunk, chunks, (ready = [])) : this.again(),
          );
        }
        for (const { episodes, runs } of ready) {
          if (typeof separating === "number") runs.separateBy(separating);
          yield runs.refined(episodes);
        }
      }
      this.expectMappingsFound();
    } finally {
      for (const note of this.notes()) this.options.onNote?.(note);
    }
  }

  private async *chunks(): AsyncGenerator<Chunk> {
    const { listing, request } = this;
    const origins = originsOf(listing.files);
    const fromZero = new Set<string>();
    for (const [at, file] of listing.files.entries()) {
      const cursor = new Cursor(file.name, this.remarks);
      if (file.below && isRotated(file.name)) cursor.guess(`that ${file.below} is a rotated log`);
      const reader = new FileReader(file, cursor, this.shared);
      this.places.begin(cursor);
      const { head, chunks } = await lookAhead(reader.read(), cursor, (first) =>
        headLengthFor(first, reader.trainer),
      );
      if (head.length === 0) continue;
      this.isEmpty = false;
      const origin = origins[at]!;
      const steps = new TrainSteps(head, reader.trainer, origin, request, cursor, fromZero);
      const runs = new Runs(head[0]!, origin, steps, request, cursor);
      for await (const episodes of chunks) {
        yield { episodes: this.placed(episodes, cursor, runs), runs };
      }
    }
  }

  private *placed(
    episodes: Iterable<JsonObject>,
    cursor: Cursor,
    runs: Runs,
  ): Generator<JsonObject> {
    for (const episode of episodes) {
      this.places.add(cursor.line);
      yield runs.assign(episode);
    }
  }

  /** The input from its start, through a second reader. */
  private again(): AsyncIterable<Chunk> {
    return new Reader(this.listing, this.request, this.options).chunks();
  }

  /** An optional input may be missing in any episode. In all of them, its path is a mistake. */
  private expectMappingsFound(): void {
    for (const [target, path] of this.request.paths) {
      if (!path || this.isEmpty || this.shared.found.has(target)) continue;
      throw new UnknownPath(
        target,
        undefined,
        `no episode has ${quote(path.field)} for ${quote(target)}`,
      );
    }
  }

  private *notes(): Generator<string> {
    const { leftOut } = this.listing;
    const { guesses, dropped } = this.remarks;
    const parts = [
      ...(guesses.size > 0 ? [`guessed ${listOf([...guesses], "and")}`] : []),
      ...(leftOut.length > 0 ? [describeLeftOut(leftOut)] : []),
    ];
    if (parts.length > 0) yield parts.join("; ");
    if (dropped?.first) {
      yield `dropped ${counted(dropped.count, "bad line")}, the first at ${dropped.first}`;
    }
  }
}
