/** Chooses the group to show, and loads the numbers and texts of the episodes that a report shows. */

import { refuse } from "../base/diagnostic.js";
import { show, type JsonObject } from "../base/json.js";
import { shorten } from "../base/wording.js";
import { detach } from "../runtime/columns/columns.js";
import type { Locate } from "../runtime/columns/places.js";
import type { BaselineScores } from "./comparison.js";
import type { Facts } from "./facts.js";
import type { Passes } from "./passes.js";
import type { GroupView, ShownEpisode } from "./report.js";
import { topOf } from "./statistics.js";
import { displayedPromptOf, transcriptOf } from "./transcripts.js";

const MAX_GROUP_EPISODES = 16;
/** The limits in characters for one text and for all texts. HTML may escape a character as six bytes. */
const [MAX_TEXT_LENGTH, MAX_TOTAL_LENGTH] = [6000, 400_000];

/**
 * Returns the requested group at its last training step. The default is the first example's group, or
 * else the group whose totals differ most.
 */
export function groupToShow(
  { groups, grouping, total }: Facts,
  requested: string | undefined,
  example: number | undefined,
): number {
  if (requested !== undefined) {
    const group = grouping.labels.findLastIndex((label) => String(label) === requested);
    return group >= 0
      ? group
      : refuse("usage", `there is no group ${show(requested)}`, {
          hint: `the first is ${show(grouping.labels[0])}`,
        });
  }
  if (example !== undefined) return groups.partOf[example]!;
  const spreadIn = (group: number): number => {
    const { low, high } = groups.range(group, total);
    return high - low;
  };
  return topOf(groups.count, spreadIn, 1)[0] ?? 0;
}

function clipped(text: string, maxLength: number): string {
  if (text.length <= maxLength) return detach(text);
  const half = Math.floor(maxLength / 2);
  const gap = `[… ${(text.length - 2 * half).toLocaleString("en-US")} characters …]`;
  return detach(
    `${text.slice(0, half)} ${gap} ${text.slice(-half)}`.replace(/\p{Surrogate}/gu, ""),
  );
}

export interface Examples {
  readonly describe: (episode: number) => ShownEpisode;
  readonly view: GroupView;
}

export async function loadExamples(
  passes: Passes,
  facts: Facts,
  { locate, other }: { readonly locate: Locate; readonly other: BaselineScores | undefined },
  group: number,
  examples: readonly number[],
): Promise<Examples> {
  const { groups, grouping, rankKey, replyFields } = facts;
  const members = [...groups.members(group)].sort((a, b) => rankKey[b]! - rankKey[a]!);
  members.splice(MAX_GROUP_EPISODES / 2, Math.max(members.length - MAX_GROUP_EPISODES, 0));
  const maxLength = Math.min(
    MAX_TEXT_LENGTH,
    MAX_TOTAL_LENGTH / (members.length + examples.length),
  );
  const texts = await passes.fetch(new Set([...members, ...examples]), (episode: JsonObject) => ({
    prompt: clipped(displayedPromptOf(episode), MAX_TEXT_LENGTH),
    text: clipped(transcriptOf(episode, replyFields), maxLength),
  }));

  const placeOf = (of: number): Pick<ShownEpisode, "group" | "train_step"> => {
    const label = grouping.labels[of]!;
    return {
      group: typeof label === "string" ? shorten(label, 200) : label,
      train_step: grouping.trainStepOf(of) ?? null,
    };
  };
  const describe = (index: number): ShownEpisode => ({
    index,
    place: locate(index).name,
    ...placeOf(groups.partOf[index]!),
    goal: facts.goal?.[index] ?? null,
    total: facts.total[index]!,
    terms: Object.fromEntries(facts.terms.map(({ name, values }) => [name, values[index]!])),
    advantage: facts.advantage[index]!,
    keep: facts.keep[index] === 1,
    ...(other && {
      against: { total: other.total?.[index] ?? null, advantage: other.advantage[index]! },
    }),
    text: texts.get(index)!.text,
  });
  const { prompt } = texts.get(members[0]!)!;
  return {
    describe,
    view: { ...placeOf(group), size: groups.size(group), prompt, episodes: members.map(describe) },
  };
}
