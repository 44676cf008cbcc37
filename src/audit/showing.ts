/** Chooses the group to show, and gives the episodes of a report their numbers and their texts. */

import { refuse } from "../base/diagnostic.js";
import { show, type JsonObject } from "../base/json.js";
import { shorten } from "../base/wording.js";
import { detach } from "../runtime/columns/columns.js";
import type { Locate } from "../runtime/columns/places.js";
import type { Other } from "./comparison.js";
import type { Facts } from "./facts.js";
import type { Passes } from "./passes.js";
import type { GroupView, Shown } from "./report.js";
import { topOf } from "./statistics.js";
import { openingOf, transcriptOf } from "./texts.js";

const MOST_IN_VIEW = 16;
/** Characters: of one text, and of all. A page spells some as six bytes. */
const [LONGEST, ALL_TEXTS] = [6000, 400_000];

/** The one that is asked for, in its last batch. Else that of the first example, or the most varied. */
export function groupToShow(
  { groups, grouping, total }: Facts,
  asked: string | undefined,
  example: number | undefined,
): number {
  if (asked !== undefined) {
    const group = grouping.labels.findLastIndex((label) => String(label) === asked);
    return group >= 0
      ? group
      : refuse("usage", `there is no group ${show(asked)}`, {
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

function clipped(text: string, most: number): string {
  if (text.length <= most) return detach(text);
  const half = Math.floor(most / 2);
  const gap = `[… ${(text.length - 2 * half).toLocaleString("en-US")} characters …]`;
  return detach(
    `${text.slice(0, half)} ${gap} ${text.slice(-half)}`.replace(/\p{Surrogate}/gu, ""),
  );
}

export interface Gallery {
  readonly shown: (episode: number) => Shown;
  readonly view: GroupView;
}

export async function gallery(
  passes: Passes,
  facts: Facts,
  { locate, other }: { readonly locate: Locate; readonly other: Other | undefined },
  group: number,
  examples: readonly number[],
): Promise<Gallery> {
  const { groups, grouping, standing, replyFields } = facts;
  const members = [...groups.members(group)].sort((a, b) => standing[b]! - standing[a]!);
  members.splice(MOST_IN_VIEW / 2, Math.max(members.length - MOST_IN_VIEW, 0));
  const most = Math.min(LONGEST, ALL_TEXTS / (members.length + examples.length));
  const texts = await passes.fetch(new Set([...members, ...examples]), (episode: JsonObject) => ({
    prompt: clipped(openingOf(episode), LONGEST),
    text: clipped(transcriptOf(episode, replyFields), most),
  }));

  const placeOf = (of: number): Pick<Shown, "group" | "train_step"> => {
    const label = grouping.labels[of]!;
    return {
      group: typeof label === "string" ? shorten(label, 200) : label,
      train_step: grouping.trainStepOf(of) ?? null,
    };
  };
  const shown = (index: number): Shown => ({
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
    shown,
    view: { ...placeOf(group), size: groups.size(group), prompt, episodes: members.map(shown) },
  };
}
