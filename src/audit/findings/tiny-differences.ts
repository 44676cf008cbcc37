import { countOf, topOf, varies } from "../statistics.js";
import { namesOf, rounded, someOf, type Rule } from "./finding.js";

/** A share of the range of the middle 90% of the totals, or of 1 if that is more. */
const TINY = 0.02;
const LARGE_ADVANTAGE = 0.5;
/** A smooth reward has a few such groups by chance. */
const MOST_GROUPS = 0.02;

export const tinyDifferences: Rule = ({ total, advantage, goal, groups, compared, terms }) => {
  const [sorted, tail] = [total.toSorted(), Math.floor(0.05 * total.length)];
  const tiny = TINY * Math.max(sorted.at(-1 - tail)! - sorted[tail]!, 1);
  const gainIn = (group: number): number => {
    const [paid, pushed] = [groups.range(group, total), groups.range(group, advantage)];
    const isBlownUp =
      paid.high - paid.low <= tiny && pushed.high - pushed.low >= 2 * LARGE_ADVANTAGE;
    const isEarned = goal !== undefined && varies(groups.range(group, goal));
    return isBlownUp && varies(paid) && !isEarned
      ? (pushed.high - pushed.low) / (paid.high - paid.low)
      : 0;
  };
  const count = countOf(groups.count, (group) => gainIn(group) > 0);
  if (count === 0 || count < MOST_GROUPS * compared) return [];

  const worst = topOf(groups.count, gainIn);
  const [paid, pushed] = [groups.range(worst[0]!, total), groups.range(worst[0]!, advantage)];
  const culprits = terms.filter(({ values }) =>
    worst.some((group) => varies(groups.range(group, values))),
  );
  const example = `totals that differ by ${rounded(paid.high - paid.low)} get advantages from ${rounded(pushed.low)} to ${rounded(pushed.high)}`;
  return [
    {
      message: `Tiny differences in ${namesOf(culprits)} become large advantages in ${someOf(count, compared, "group")}: ${example}.`,
      hint: "dividing by the group's deviation undoes a small weight; leave that out, as in `advantage = total - mean(total per group)`, or `keep` only the groups whose goal varies",
      terms: culprits.map(({ name }) => name),
      cases: worst.map((group) => groups.extremes(group, advantage)!),
    },
  ];
};
