/**
 * Successes may well be shorter or longer than failures, so episodes are compared only with those of
 * their group that reach the same goal. Where no group has two episodes, all count as one group.
 */

import { quote } from "../../base/wording.js";
import { dot, Partition, rangeOf, topOf, varies } from "../statistics.js";
import { rounded, type Rule } from "./finding.js";

const LEAST_CORRELATION = 0.5;
/** The share of the variance within groups that length has to explain. */
const LEAST_EXPLAINED = 0.15;
/** Of Fisher's z. Chance gets beyond it once in a thousand times. */
const BEYOND_CHANCE = 3.3;

export const followsLength: Rule = ({
  count,
  groups,
  compared,
  goal,
  standing,
  lengths,
  terms,
}) => {
  const rivals = compared > 0 ? groups : new Partition(new Int32Array(count), 1);
  const equals = goal ? rivals.by(goal) : rivals;
  const [paid, spread] = [equals.centred(standing), rivals.centred(standing)];
  if (!varies(rangeOf(paid))) return [];

  const fits = Object.entries(lengths).map(([unit, values]) => {
    const length = equals.centred(values);
    return {
      unit,
      values,
      length,
      correlation: dot(paid, length) / Math.sqrt(dot(paid, paid) * dot(length, length)),
    };
  });
  const [best] = topOf(fits.length, (at) => Math.abs(fits[at]!.correlation), 1).map(
    (at) => fits[at]!,
  );
  if (!best) return [];
  const { unit, values, length, correlation } = best;
  const size = Math.min(Math.abs(correlation), 1 - 1e-9);
  const isFound =
    size >= LEAST_CORRELATION &&
    Math.atanh(size) * Math.sqrt(count - equals.count - 2) >= BEYOND_CHANCE &&
    size ** 2 * dot(paid, paid) >= LEAST_EXPLAINED * dot(spread, spread);
  if (!isFound) return [];

  const sign = Math.sign(correlation);
  const culprits = topOf(terms.length, (at) => sign * dot(terms[at]!.values, length), 1).map(
    (at) => terms[at]!.name,
  );
  const gapIn = (part: number): number => {
    const [shortest, longest] = equals.extremes(part, values)!;
    return (
      sign * (standing[longest]! - standing[shortest]!) * (values[longest]! - values[shortest]!)
    );
  };
  const among = goal ? "Among episodes with the same outcome, the" : "The";
  const cause = culprits.map((name) => `, mostly through ${quote(name)}`).join("");
  return [
    {
      message: `${among} ${sign > 0 ? "longer" : "shorter"} ones get more${cause} (correlation ${rounded(correlation)} with their ${unit}).`,
      hint: `unless that is meant, the policy will learn ${sign > 0 ? "to pad" : "to stop early"}`,
      terms: culprits,
      cases: topOf(equals.count, gapIn).map((part) => equals.extremes(part, values)!),
    },
  ];
};
