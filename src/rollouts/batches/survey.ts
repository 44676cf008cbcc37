/**
 * Decides which hints separate batches. A batch holds several rollouts of a task. So where no folder
 * (or file, or `epoch`) holds two, each holds one rollout of a group that reaches across them.
 */

import { Groups } from "../../runtime/episodes/grouping.js";
import type { JsonObject } from "../../runtime/values.js";
import type { Runs } from "./runs.js";

export type Hinted = readonly [episode: JsonObject, hints: Runs["hints"]];

/** The position up to which hints separate. In a trainer's log, the first few episodes decide. */
export async function separatingHints(chunks: AsyncIterable<Iterable<Hinted>>): Promise<number> {
  // For each position, the groups that there would be if the hints up to it separated.
  const trials: Groups[] = [];
  let count = 0;
  for await (const chunk of chunks) {
    for (const [episode, hints] of chunk) {
      let run = `${String(episode.train_run)} ${String(episode.train_step)}`;
      for (const { position, valueIn } of hints) {
        run += `/${valueIn(episode)}`;
        if (position < count) continue;
        const groups = (trials[position] ??= new Groups());
        const known = groups.labels.length;
        const group = groups.groupOf({ ...episode, train_run: run }, 0);
        // An episode that names no task is alone in any case.
        if (groups.labels[group] === null) return count;
        if (group < known) count = position + 1;
      }
      if (hints.length > 0 && hints.at(-1)!.position < count) return Infinity;
    }
  }
  return count;
}
