/** Files and trainers' dumps as one stream of native episodes. */

import { refuse, RewardError } from "../parser/diagnostic.js";
import { counted, listOf, quote } from "../parser/wording.js";
import type { EpisodeStream } from "../runtime/episodes/score.js";
import type { JsonObject } from "../runtime/values.js";
import { CutShort } from "./containers/bytes.js";
import { openContainer } from "./containers/open.js";
import { Cursor, type Records, type Remarks } from "./cursor.js";
import { systemReason } from "../files/reasons.js";
import type { Listing, RolloutFile } from "./listing.js";
import { Mapper } from "./mapping/mapper.js";
import { plainName } from "./mapping/names.js";
import { isResponse, Responses } from "./mapping/responses.js";
import { Typing } from "./mapping/typing.js";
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
  const reader = new Reader(new Wishes(fields, options.map ?? {}), options);
  return { chunks: reader.read(listing), locate: (episode) => reader.places.locate(episode) };
}

class Reader {
  readonly places = new Places();
  private readonly remarks: Remarks;
  private readonly found = new Set<string>();
  private responses = 0;
  private isEmpty = true;

  constructor(
    private readonly wishes: Wishes,
    private readonly options: ReadOptions,
  ) {
    this.remarks = { guesses: new Set(), dropped: options.skipBad ? { count: 0 } : undefined };
  }

  async *read({ files, leftOut }: Listing): Records {
    try {
      for (const file of files) yield* this.readFile(file);
      this.expectMappingsFound();
    } finally {
      for (const note of this.notes([...leftOut])) this.options.onNote?.(note);
    }
  }

  private async *readFile(file: RolloutFile): Records {
    const { wishes, places } = this;
    const cursor = new Cursor(file.name, this.remarks);
    places.begin(cursor);
    let typing: Typing;
    let mapper: Mapper | undefined;
    let responses: Responses | undefined;

    const mapped = (record: JsonObject): JsonObject => {
      mapper ??= new Mapper(record, wishes, typing, cursor, this.found);
      this.isEmpty = false;
      places.add(cursor.line);
      return mapper.map(record);
    };
    const joining = (): Responses => {
      cursor.guess("responses of OpenAI's API (each choice is an episode)");
      return new Responses(cursor, () => `response ${this.responses++}`);
    };
    function* episodesOf(records: Iterable<JsonObject>): Generator<JsonObject> {
      for (const record of records) {
        if (!mapper && !responses && isResponse(record)) responses = joining();
        if (!responses) yield mapped(record);
        else for (const choice of responses.take(record)) yield mapped(choice);
      }
    }
    function* lastEpisodes(): Generator<JsonObject> {
      for (const choice of responses?.finish() ?? []) yield mapped(choice);
    }

    try {
      const container = await openContainer(
        file,
        new Set([...wishes.names].map(plainName)),
        cursor,
      );
      typing = new Typing(cursor, container.isTable ?? false, container.mark);
      for await (const records of container.records) yield episodesOf(records);
    } catch (thrown) {
      if (thrown instanceof RewardError) throw thrown;
      if (thrown instanceof CutShort) cursor.reject(thrown.message);
      else refuse("rollouts", `cannot read ${file.name}: ${systemReason(thrown)}`);
    }
    yield lastEpisodes();
  }

  /** An optional input may be missing in any episode. In all of them, its path is a mistake. */
  private expectMappingsFound(): void {
    for (const [target, path] of this.wishes.paths) {
      if (!path || this.isEmpty || this.found.has(target)) continue;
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
