/** Native rollouts from files: JSON Lines, one episode on each line. */

import { createReadStream } from "node:fs";
import { refuse, RewardError } from "../parser/diagnostic.js";
import type { EpisodeStream } from "../runtime/episodes/score.js";
import { firstWhere } from "../runtime/shape.js";
import { isObject, show, type JsonObject } from "../runtime/values.js";
import { systemReason } from "./files.js";
import { BadLine, linesOf } from "./lines.js";

const BLOCK_BYTES = 256 * 1024;
const ONE_EACH = "rollouts are JSON Lines, with one episode on each line";

/** From this episode on, episodes stand on consecutive lines of a file. */
interface Stretch {
  readonly episode: number;
  readonly file: string;
  readonly line: number;
}

/** Reads the files, of which `-` is standard input, as one input. */
export function streamFiles(
  paths: readonly string[],
): EpisodeStream & { chunks: AsyncIterable<Iterable<JsonObject>> } {
  const stretches: Stretch[] = [];
  let episodes = 0;

  async function* readFile(path: string): AsyncGenerator<Iterable<JsonObject>> {
    const file = path === "-" ? "standard input" : path;
    let line = 0;
    let lineOfLast = -1;
    const explain = (thrown: unknown): never => {
      if (thrown instanceof RewardError) throw thrown;
      if (thrown instanceof BadLine) refuse("rollouts", `${file}:${line + 1}: ${thrown.message}`);
      refuse("rollouts", `cannot read ${file}: ${systemReason(thrown)}`);
    };

    function* parseAll(lines: Iterable<string>): Generator<JsonObject> {
      try {
        for (const text of lines) {
          line++;
          const json = text.trim();
          if (json === "") continue;
          if (line !== lineOfLast + 1) stretches.push({ episode: episodes, file, line });
          lineOfLast = line;
          episodes++;
          yield parseEpisode(json, file, line);
        }
      } catch (thrown) {
        explain(thrown);
      }
    }

    try {
      const blocks =
        path === "-" ? process.stdin : createReadStream(path, { highWaterMark: BLOCK_BYTES });
      for await (const lines of linesOf(blocks)) yield parseAll(lines);
    } catch (thrown) {
      explain(thrown);
    }
  }

  async function* chunks(): AsyncGenerator<Iterable<JsonObject>> {
    for (const path of paths) yield* readFile(path);
  }

  const locate = (episode: number): string => {
    const after = firstWhere(0, stretches.length, (at) => stretches[at]!.episode > episode);
    const stretch = stretches[after - 1]!;
    return `${stretch.file}:${stretch.line + episode - stretch.episode}`;
  };
  return { chunks: chunks(), locate };
}

function parseEpisode(json: string, file: string, line: number): JsonObject {
  let episode: unknown;
  try {
    episode = JSON.parse(json);
  } catch (thrown) {
    refuse("rollouts", `${file}:${line}: this line is not JSON`, {
      notes: [(thrown as Error).message],
      hint: hintFor(json),
    });
  }
  if (isObject(episode)) return episode;
  refuse("rollouts", `${file}:${line}: an episode is an object, and this is ${show(episode)}`, {
    hint: ONE_EACH,
  });
}

function hintFor(json: string): string {
  if (json.includes("\0")) return "the file may be UTF-16; save it as UTF-8";
  if (/[:,[]\s*(?:NaN|-?Infinity)\s*[,\]}]/.test(json)) {
    return "write a missing value as null, and a logit of -inf as -1e999";
  }
  if (/}\r{/.test(json)) return "its lines end in a carriage return alone; save it with LF or CRLF";
  if (json.endsWith(",")) return `it ends in a comma, and ${ONE_EACH}`;
  const isCutShort = json.length > 1 && json.startsWith("{") && !json.endsWith("}");
  return isCutShort ? "it seems to be cut short" : ONE_EACH;
}
