import { countOf, rangeOf, topOf, varies } from "../statistics.js";
import type { Facts } from "../facts.js";
import { someOf, type Rule } from "./finding.js";

/** Some groups always agree by chance. */
const MOST_SILENT = 0.5;

function tally({ goal, groups }: Facts, isSilent: (group: number) => boolean): string {
  const range = goal && rangeOf(goal);
  if (!goal || !range || !(varies(range) || range.high === 0)) return "";
  const allAt = (value: number): number =>
    countOf(
      groups.count,
      (group) => isSilent(group) && groups.members(group).every((at) => goal[at] === value),
    );
  return ` In ${allAt(range.low)} all episodes fail, and in ${varies(range) ? allAt(range.high) : 0} all succeed.`;
}

export const noSignal: Rule = (facts) => {
  const { count, groups, compared, isRelative, hasSignal } = facts;
  if (compared === 0) {
    if (!isRelative || hasSignal.includes(1)) return [];
    return [
      {
        message: "Every episode is alone in its group, so every advantage is 0.",
        hint: "sample each task several times, or say which field names the task, as in --map group=FIELD",
        terms: [],
        cases: [topOf(count, () => 1, 2)],
      },
    ];
  }
  const isSilent = (group: number): boolean => hasSignal[group] === 0;
  const silent = countOf(groups.count, isSilent);
  if (silent <= MOST_SILENT * groups.count) return [];
  return [
    {
      message: `There is no advantage to learn from in ${someOf(silent, groups.count, "group")}.${tally(facts, isSilent)}`,
      hint: "they cost compute and teach nothing; use tasks nearer to the policy's reach, larger groups, or a term for partial progress",
      terms: [],
      cases: topOf(groups.count, (group) => (isSilent(group) ? groups.size(group) : 0), 2).map(
        (group) => [...groups.members(group).subarray(0, 4)],
      ),
    },
  ];
};
