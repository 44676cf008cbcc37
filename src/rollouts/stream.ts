/** Files and trainers' dumps as one stream of native episodes. */

import { refuse, RewardError } from "../parser/diagnostic.js";
import { counted, listOf, quote } from "../parser/wording.js";
import { BadRecord } from "../runtime/episodes/record.js";
import type { EpisodeStream } from "../runtime/episodes/score.js";
import type { JsonObject } from "../runtime/values.js";
import { originsOf } from "./batches/origins.js";
import { Runs } from "./batches/runs.js";
import { separatingHints, type Hinted } from "./batches/survey.js";
import { TrainSteps } from "./batches/train-steps.js";
import { Cursor, type Records, type Remarks } from "./cursor.js";
import { FileReader, type Shared } from "./file-reader.js";
import type { Listing } from "./listing.js";
import { Wishes, type Field } from "./mapping/wishes.js";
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
  const reader = new Reader(listing, new Wishes(fields, options.map ?? {}), options);
  return { chunks: reader.read(), locate: (episode) => reader.places.locate(episode) };
}

/** Some episodes of one file, which have yet to be given their step and their run. */
interface Chunk {
  readonly episodes: Iterable<JsonObject>;
  readonly cursor: Cursor;
  readonly runs: Runs;
}

class Reader {
  readonly places = new Places();
  private readonly remarks: Remarks;
  private readonly shared: Shared;
  private isEmpty = true;

  constructor(
    private readonly listing: Listing,
    private readonly wishes: Wishes,
    private readonly options: ReadOptions,
  ) {
    this.remarks = { guesses: new Set(), dropped: options.skipBad ? { count: 0 } : undefined };
    this.shared = { wishes, found: new Set(), responses: 0 };
  }

  async *read(): Records {
    let [current, separating]: [Runs?, number?] = [];
    try {
      for await (const chunk of this.chunks()) {
        const { cursor, runs } = chunk;
        if (runs !== current) {
          [current, this.isEmpty] = [runs, false];
          this.places.begin(cursor);
          if (runs.hints.length > 0) runs.separateBy((separating ??= await this.survey()));
        }
        yield this.placed(chunk);
      }
      this.expectMappingsFound();
    } finally {
      for (const note of this.notes([...this.listing.leftOut])) this.options.onNote?.(note);
    }
  }

  /** A file's first episode comes by itself, since it decides where the step and the run stand. */
  private async *chunks(): AsyncGenerator<Chunk> {
    const { listing, wishes } = this;
    const origins = originsOf(listing.files);
    const fromZero = new Set<string>();
    for (const [at, file] of listing.files.entries()) {
      const cursor = new Cursor(file.name, this.remarks);
      const reader = new FileReader(file, cursor, this.shared);
      let runs: Runs | undefined;
      for await (const episodes of reader.read()) {
        if (!runs) {
          const { done, value: first } = episodes.next();
          if (done) continue;
          const origin = origins[at]!;
          const steps = new TrainSteps(first, reader.trainer, origin, wishes, cursor, fromZero);
          runs = new Runs(first, origin, steps, wishes, cursor);
          yield { episodes: [first], cursor, runs };
        }
        yield { episodes, cursor, runs };
      }
    }
  }

  private *placed({ episodes, cursor, runs }: Chunk): Generator<JsonObject> {
    for (const episode of episodes) {
      this.places.add(cursor.line);
      yield runs.assign(episode);
    }
  }

  /** Reads ahead with a second reader. A pipe cannot be read twice, so there every hint separates. */
  private async survey(): Promise<number> {
    if (this.listing.files.some(({ size }) => size === undefined)) return Infinity;
    const second = new Reader(this.listing, this.wishes, this.options);
    function* hinted({ episodes, runs }: Chunk): Generator<Hinted> {
      for (const episode of episodes) yield [runs.assign(episode), runs.hints];
    }
    async function* chunks(): AsyncGenerator<Iterable<Hinted>> {
      for await (const chunk of second.chunks()) yield hinted(chunk);
    }
    try {
      return await separatingHints(chunks());
    } catch (thrown) {
      // The first reader will come to the same fault, and name its place.
      if (thrown instanceof RewardError || thrown instanceof BadRecord) return Infinity;
      throw thrown;
    }
  }

  /** An optional input may be missing in any episode. In all of them, its path is a mistake. */
  private expectMappingsFound(): void {
    for (const [target, path] of this.wishes.paths) {
      if (!path || this.isEmpty || this.shared.found.has(target)) continue;
      refuse("rollouts", `no episode has ${quote(path.field)} for ${quote(target)}`);
    }
  }

  private *notes(leftOut: readonly string[]): Generator<string> {
    const { guesses, dropped } = this.remarks;
    const parts = [
      ...(guesses.size > 0 ? [`guessed ${listOf([...guesses], "and")}`] : []),
      ...(leftOut.length > 0
        ? [
            `left out ${listOf(leftOut.slice(0, 5), "and")}${leftOut.length > 5 ? ", and more" : ""}`,
          ]
        : []),
    ];
    if (parts.length > 0) yield parts.join("; ");
    if (dropped?.first) {
      yield `dropped ${counted(dropped.count, "bad line")}, the first at ${dropped.first}`;
    }
  }
}
