/** The records of one file as native episodes. */

import { refuse, RewardError } from "../base/diagnostic.js";
import { systemReason } from "../base/files/reasons.js";
import type { JsonObject } from "../base/json.js";
import { CutShort } from "./containers/bytes.js";
import { openContainer } from "./containers/open.js";
import type { Cursor } from "./cursor.js";
import type { RolloutFile } from "./listing.js";
import type { Trainer } from "./mapping/formats.js";
import { Mapper } from "./mapping/mapper.js";
import type { FieldRequest } from "./mapping/request.js";
import { isResponse, Responses } from "./mapping/responses.js";
import { Typing } from "./mapping/typing.js";
import { isVerlRow, VerlRows } from "./mapping/verl-rows.js";

/** Makes episodes of records that are not one each. */
interface Joiner {
  take(record: JsonObject): Iterable<JsonObject>;
  finish(): Iterable<JsonObject>;
}

/** What the files of one input share. */
export interface Shared {
  readonly request: FieldRequest;
  /** The targets of `--map` that have been found in some record. */
  readonly found: Set<string>;
  /** How many responses of an API have been read. Each is a group. */
  responses: number;
}

export class FileReader {
  private mapper: Mapper | undefined;
  private joiner: Joiner | undefined;

  constructor(
    private readonly file: RolloutFile,
    readonly cursor: Cursor,
    private readonly shared: Shared,
  ) {}

  /** The trainer whose log this is, once an episode has been read. */
  get trainer(): Trainer | undefined {
    return this.mapper?.trainer;
  }

  async *read(): AsyncGenerator<IterableIterator<JsonObject>> {
    const { file, cursor } = this;
    let typing: Typing | undefined;
    try {
      const container = await openContainer(file, this.shared.request.plainNames, cursor);
      typing = new Typing(cursor, container.isTable ?? false, container.decimals);
      for await (const records of container.records) yield this.episodesOf(records, typing);
    } catch (thrown) {
      if (thrown instanceof RewardError) throw thrown;
      if (thrown instanceof CutShort) cursor.reject(thrown.message);
      else refuse("rollouts", `cannot read ${file.name}: ${systemReason(thrown)}`);
    }
    if (this.joiner) yield this.allMapped(this.joiner.finish(), typing!);
  }

  private *episodesOf(records: Iterable<JsonObject>, typing: Typing): Generator<JsonObject> {
    for (const record of records) {
      if (!this.mapper) this.joiner ??= this.joinerFor(record);
      if (!this.joiner) yield this.mapped(record, typing);
      else for (const joined of this.joiner.take(record)) yield this.mapped(joined, typing);
    }
  }

  private *allMapped(records: Iterable<JsonObject>, typing: Typing): Generator<JsonObject> {
    for (const record of records) yield this.mapped(record, typing);
  }

  private mapped(record: JsonObject, typing: Typing): JsonObject {
    const { request, found } = this.shared;
    return (this.mapper ??= new Mapper(record, request, typing, this.cursor, found)).map(record);
  }

  private joinerFor(first: JsonObject): Joiner | undefined {
    if (isVerlRow(first)) return new VerlRows(this.cursor);
    if (!isResponse(first)) return undefined;
    this.cursor.guess("responses of OpenAI's API (each choice is an episode)");
    return new Responses(this.cursor, () => `response ${this.shared.responses++}`);
  }
}
