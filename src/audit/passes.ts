/**
 * The passes of an audit over its input. They all read it with the same options, so they agree on each
 * episode's index.
 */

import { backendFor, type CompileOptions } from "../api/compile.js";
import { withScoring, type ScoreOptions } from "../api/recipe.js";
import { withMapHint } from "../api/rollouts.js";
import { gradersOf } from "../api/source.js";
import { refuse } from "../base/diagnostic.js";
import type { JsonObject } from "../base/json.js";
import type { Program } from "../compiler/program.js";
import type { Listing } from "../rollouts/listing.js";
import type { Field } from "../rollouts/mapping/request.js";
import { streamFiles, type FileStream, type ReadOptions } from "../rollouts/stream.js";
import type { Locate } from "../runtime/columns/places.js";
import { scoreEpisodes, type Grouping } from "../runtime/episodes/score.js";
import { specializer } from "../runtime/episodes/specialization.js";
import type { Scores } from "../runtime/scoring/scores.js";

export type PassOptions = ScoreOptions &
  Pick<ReadOptions, "map" | "skipBad"> &
  Pick<CompileOptions, "backend" | "graders" | "graderTimeout">;

export interface Pass {
  readonly scores: Scores;
  readonly grouping: Grouping;
  readonly locate: Locate;
}

export class Passes {
  /** The notes for the report, such as what the reader guessed. */
  readonly notes = new Set<string>();

  constructor(
    private readonly listing: Listing,
    private readonly options: PassOptions,
    /** The inputs of every program that is scored, since `--map` may name any of them. */
    private readonly fields: readonly Field[],
  ) {}

  async score(
    program: Program,
    params: ScoreOptions["params"],
    watch?: (episode: JsonObject) => void,
  ): Promise<Pass> {
    const { step, backend } = this.options;
    const specializationFor = specializer(program, await backendFor({ backend }));
    const { chunks, locate } = this.open((note) => this.notes.add(note));
    const stream = { chunks: watch ? watching(chunks, watch) : chunks, locate };
    const graders = gradersOf(this.options);
    const scored = withScoring({ program, graders }, { step, params }, (scoring) =>
      scoreEpisodes(scoring, specializationFor, stream),
    );
    const result = await withMapHint(scored);
    graders.expectWorked();
    return { ...result, locate };
  }

  /** Returns what `keep` extracts from the episodes at these indexes, and reads no further than the last. */
  async fetch<Kept>(
    indexes: ReadonlySet<number>,
    keep: (episode: JsonObject) => Kept,
  ): Promise<Map<number, Kept>> {
    const kept = new Map<number, Kept>();
    let index = 0;
    for await (const chunk of this.open().chunks) {
      for (const episode of chunk) {
        if (indexes.has(index)) kept.set(index, keep(episode));
        if (kept.size === indexes.size) return kept;
        index++;
      }
    }
    refuse("rollouts", "the rollouts have changed while they were read");
  }

  private open(onNote?: ReadOptions["onNote"]): FileStream {
    const { map, skipBad } = this.options;
    return streamFiles(this.listing, { map, skipBad, onNote }, this.fields);
  }
}

async function* watching(
  chunks: FileStream["chunks"],
  watch: (episode: JsonObject) => void,
): FileStream["chunks"] {
  function* each(chunk: Iterable<JsonObject>): Generator<JsonObject> {
    for (const episode of chunk) {
      watch(episode);
      yield episode;
    }
  }
  for await (const chunk of chunks) yield each(chunk);
}
