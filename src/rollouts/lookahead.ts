/** Reads the first episodes of a file ahead of time, since they decide how the rest is read. */

import type { JsonObject } from "../base/json.js";
import type { Cursor, Records } from "./cursor.js";

export interface Lookahead {
  readonly head: readonly JsonObject[];
  /** All episodes, from the first. The cursor stands at each one's line as it is yielded. */
  readonly chunks: Records;
}

/** `countFor` gets the first episode, and returns how many to read ahead. */
export async function lookAhead(
  source: AsyncGenerator<IterableIterator<JsonObject>>,
  cursor: Cursor,
  countFor: (first: JsonObject) => number,
): Promise<Lookahead> {
  const [head, lines]: [JsonObject[], number[]] = [[], []];
  let chunk: IterableIterator<JsonObject> = [].values();
  try {
    for (let count = 1; head.length < count;) {
      const episode = chunk.next();
      if (episode.done) {
        const next = await source.next();
        if (next.done) break;
        chunk = next.value;
      } else {
        if (head.length === 0) count = countFor(episode.value);
        head.push(episode.value);
        lines.push(cursor.line);
      }
    }
  } catch (thrown) {
    await source.return(undefined);
    throw thrown;
  }

  function* replay(): Generator<JsonObject> {
    const resumeAt = cursor.line;
    for (const [at, episode] of head.entries()) {
      cursor.line = lines[at]!;
      yield episode;
    }
    cursor.line = resumeAt;
  }
  async function* chunks(): Records {
    try {
      yield replay();
      yield chunk;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  return { head, chunks: chunks() };
}
