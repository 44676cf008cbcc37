/** The sentences and tables that the terminal and the page share. */

import { counted, percent, quote } from "../base/wording.js";
import { rounded, countOutOf } from "./findings/finding.js";
import type { Audit, Comparison, Distribution, GroupView, ShownEpisode } from "./report.js";

export function overviewOf({
  episodes,
  groups,
  groups_with_signal: withSignal,
  goal,
}: Audit): string {
  const size = `${counted(episodes, "episode")} in ${counted(groups, "group")}, ${withSignal.toLocaleString("en-US")} of them with an advantage to learn from.`;
  if (!goal) return size;
  return `${size} The goal, ${goal.name}, has a mean of ${rounded(goal.mean)} and differs within ${counted(goal.mixed_groups, "group")}.`;
}

export function verdictOf(against: Comparison, { episodes, groups }: Audit): string[] {
  const { other, same, totals_changed: totals, largest_difference: largest } = against;
  const compared = totals === null ? "advantage" : "total, ranking and advantage";
  if (same) {
    return [
      `Every ${compared} equals that of ${quote(other)}. The largest difference is ${rounded(largest)}.`,
    ];
  }
  const by = `, by up to ${rounded(largest)}`;
  return [
    ...(totals === null
      ? []
      : [
          `The total differs in ${countOutOf(totals, episodes, "episode")}${totals > 0 ? by : ""}.`,
        ]),
    `The ranking differs in ${countOutOf(against.rankings_changed, groups, "group")}.`,
    `The advantage differs in ${countOutOf(against.advantages_changed, episodes, "episode")}${totals === null ? by : ""}, and has the other sign in ${against.signs_flipped.toLocaleString("en-US")}.`,
    ...(against.keeps_changed > 0
      ? [`\`keep\` differs in ${countOutOf(against.keeps_changed, episodes, "episode")}.`]
      : []),
  ];
}

export function titleOfGroup({ group, train_step: step, size, episodes }: GroupView): string {
  const part = episodes.length < size ? `the best and worst ${episodes.length} of ` : "";
  const name = group === null ? "An episode that is alone" : `Group ${group}`;
  return `${name}${step === null ? "" : `, at training step ${step}`}${group === null ? "" : `: ${part}${counted(size, "episode")}`}`;
}

/**
 * Formats an episode's goal, total, advantage and the named terms. `isCompared` adds the baseline's
 * values.
 */
export function figuresOf(
  episode: ShownEpisode,
  terms: readonly string[],
  isCompared = false,
): string {
  const { goal, total, advantage, keep, against } = episode;
  const beside = (other: number | null | undefined): string =>
    isCompared && typeof other === "number" ? ` against ${rounded(other)}` : "";
  const parts = terms.slice(0, 8).map((name) => `${name} ${rounded(episode.terms[name]!)}`);
  return [
    ...(goal === null ? [] : [`goal ${rounded(goal)}`]),
    `total ${rounded(total)}${beside(against?.total)}${parts.length > 0 ? ` (${parts.join(", ")})` : ""}`,
    `advantage ${rounded(advantage)}${beside(against?.advantage)}`,
    ...(keep ? [] : ["not kept"]),
  ].join(", ");
}

export function whereOf({ place, group, train_step: step }: ShownEpisode): string {
  return [
    place,
    ...(group === null ? [] : [`group ${group}`]),
    ...(step === null ? [] : [`step ${step}`]),
  ].join(", ");
}

export const DISTRIBUTION_TITLES = [
  "term",
  "mean",
  "std",
  "min",
  "max",
  "share of advantage",
  "min to max",
];

export function rowOf({
  name,
  mean,
  std,
  min,
  max,
  histogram,
  advantage_share: share,
}: Distribution): string[] {
  const tallest = Math.max(...histogram);
  const bars = histogram.map((count) =>
    count === 0 ? "\u00a0" : "▁▂▃▄▅▆▇█"[Math.ceil((8 * count) / tallest) - 1],
  );
  return [
    name,
    ...[mean, std, min, max].map(rounded),
    share === null ? "" : percent(Math.abs(share) < 1e-9 ? 0 : share),
    bars.join(""),
  ];
}
