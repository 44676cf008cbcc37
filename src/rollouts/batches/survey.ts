/**
 * Decides which hints separate batches. A hint is a part of a path, or a field, that may name a run
 * (see `runs.ts`). A batch holds several rollouts of a task. So a folder (or file, or `epoch`) is a
 * batch if it holds two rollouts of some task. Otherwise a group takes one rollout from each
 * folder.
 */

import type { JsonObject } from "../../base/json.js";
import { Dictionary } from "../../runtime/columns/dictionary.js";
import { Groups } from "../../runtime/episodes/grouping.js";
import { BadRecord } from "../../runtime/episodes/record.js";
import type { Runs } from "./runs.js";

/** Some episodes of one file. */
export interface Chunk {
  readonly episodes: Iterable<JsonObject>;
  readonly runs: Runs;
}

/** How many hints separate batches, counted from the coarsest. */
export type HintCount = number | "no groups";

/** Stops reading once every hint separates, which in a trainer's log takes only a few episodes. */
export async function separatingHints(chunks: AsyncIterable<Chunk>): Promise<HintCount> {
  // `groupings[p]` holds the groups that would result if the hints up to position `p` separated batches.
  const groupings: Groups[] = [];
  const batches = new Dictionary();
  let count = 0;
  for await (const { episodes, runs } of chunks) {
    const { hints } = runs;
    for (const episode of episodes) {
      let run = `${String(episode.train_run)} ${String(episode.train_step)}`;
      for (const { position, valueIn } of hints) {
        run += `/${valueIn(episode)}`;
        if (position < count) continue;
        const groups = (groupings[position] ??= new Groups());
        const groupsBefore = groups.labels.length;
        const group = groupIn(groups, episode, batches.idOf(run));
        if (group === undefined) return count || "no groups";
        if (group < groupsBefore) count = position + 1;
      }
      if (hints.length > 0 && hints.at(-1)!.position < count) return Infinity;
    }
  }
  return count;
}

/** Returns `undefined` for an episode that names no task, or whose task name scoring will refuse. */
function groupIn(groups: Groups, episode: JsonObject, batch: number): number | undefined {
  try {
    const group = groups.groupOf(episode, batch);
    return groups.labels[group] === null ? undefined : group;
  } catch (thrown) {
    if (thrown instanceof BadRecord) return undefined;
    throw thrown;
  }
}
