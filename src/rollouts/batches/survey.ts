/**
 * Decides which hints separate batches. A batch holds several rollouts of a task. So where no folder
 * (or file, or `epoch`) holds two, each holds one rollout of a group that reaches across them.
 */

import type { JsonObject } from "../../base/json.js";
import { Keys } from "../../runtime/columns/keys.js";
import { Groups } from "../../runtime/episodes/grouping.js";
import { BadRecord } from "../../runtime/episodes/record.js";
import type { Runs } from "./runs.js";

/** Some episodes of one file. */
export interface Chunk {
  readonly episodes: Iterable<JsonObject>;
  readonly runs: Runs;
}

/** The position up to which hints separate batches. */
export type Verdict = number | "no groups";

/** In a trainer's log, the first few episodes decide. */
export async function separatingHints(chunks: AsyncIterable<Chunk>): Promise<Verdict> {
  // For each position, the groups that there would be if the hints up to it separated.
  const trials: Groups[] = [];
  const batches = new Keys();
  let count = 0;
  for await (const { episodes, runs } of chunks) {
    const { hints } = runs;
    for (const episode of episodes) {
      let run = `${String(episode.train_run)} ${String(episode.train_step)}`;
      for (const { position, valueIn } of hints) {
        run += `/${valueIn(episode)}`;
        if (position < count) continue;
        const groups = (trials[position] ??= new Groups());
        const known = groups.labels.length;
        const group = groupIn(groups, episode, batches.numberOf(run));
        if (group === undefined) return count || "no groups";
        if (group < known) count = position + 1;
      }
      if (hints.length > 0 && hints.at(-1)!.position < count) return Infinity;
    }
  }
  return count;
}

/** None for an episode that names no task, or whose name scoring will refuse. */
function groupIn(groups: Groups, episode: JsonObject, batch: number): number | undefined {
  try {
    const group = groups.groupOf(episode, batch);
    return groups.labels[group] === null ? undefined : group;
  } catch (thrown) {
    if (thrown instanceof BadRecord) return undefined;
    throw thrown;
  }
}
