import { refuse } from "../parser/diagnostic.js";
import { streamFiles } from "../rollouts/json-lines.js";
import type { EpisodeStream } from "../runtime/episodes/score.js";
import { byPosition } from "../runtime/places.js";
import { show } from "../runtime/values.js";

/** An episode in the native form. */
export type Episode = object;

export type Episodes = Iterable<Episode> | AsyncIterable<Episode>;

/** The files behind what `readRollouts` returned, so that scoring can name lines in its errors. */
const filesOf = new WeakMap<object, readonly string[]>();

/** The episodes of JSON Lines files, read as they are asked for. `-` is standard input. */
export function readRollouts(
  paths: string | readonly string[],
): AsyncIterable<Record<string, unknown>> {
  const files = [paths].flat();
  const rollouts = {
    async *[Symbol.asyncIterator]() {
      for await (const chunk of streamFiles(files).chunks) yield* chunk;
    },
  };
  filesOf.set(rollouts, files);
  return rollouts;
}

export function toStream(episodes: Episodes): EpisodeStream {
  if (typeof episodes === "object" && episodes !== null) {
    const files = filesOf.get(episodes);
    if (files) return streamFiles(files);
    if (Symbol.iterator in episodes) return { chunks: [episodes], locate: byPosition };
    if (Symbol.asyncIterator in episodes) return { chunks: oneByOne(episodes), locate: byPosition };
  }
  refuse(
    "usage",
    `\`score\` takes an array or a stream of episodes, or a batch, and this is ${show(episodes)}`,
  );
}

async function* oneByOne(episodes: AsyncIterable<Episode>): AsyncGenerator<Episode[]> {
  for await (const episode of episodes) yield [episode];
}
