/** Turns an episode's scores into a lesson: the advantage and the targets for each turn. */

import type { Nested, Row } from "../runtime/scoring/scores.js";
import type { Lesson } from "./policy.js";
import type { Episode } from "./rollout.js";

/**
 * The discounted return from each turn on. Without step terms, the last turn gets the whole reward.
 */
function returnsOf(row: Row, turns: number, discount: number): number[] {
  const returns = row.step_total?.slice() ?? new Array<number>(turns).fill(0).fill(row.total, -1);
  for (let turn = turns - 2; turn >= 0; turn--) returns[turn]! += discount * returns[turn + 1]!;
  return returns;
}

/** `discount` is undefined if there is no critic, and the lesson then has no returns. */
export function lessonOf({ transcript }: Episode, row: Row, discount: number | undefined): Lesson {
  const turns = transcript.turns.length;
  const forEachTurn = (value: Nested<number>): number[] | number[][] =>
    typeof value === "number" ? new Array<number>(turns).fill(value) : value;
  return {
    transcript,
    advantages: forEachTurn(row.advantage),
    verdictAdvantages:
      row.verdict_advantages &&
      Object.fromEntries(
        Object.entries(row.verdict_advantages).map(([name, own]) => [name, forEachTurn(own)]),
      ),
    returns: discount === undefined ? undefined : returnsOf(row, turns, discount),
    forecast: row.forecast && {
      chunk: row.forecast.chunk,
      weights: forEachTurn(row.forecast.weight) as number[],
    },
  };
}
