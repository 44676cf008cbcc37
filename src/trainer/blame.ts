/** Calls into a user's environment or policy, so that what goes wrong there is told as theirs. */

import { refuse, RewardError } from "../base/diagnostic.js";
import { reasonOf } from "../base/json.js";
import type { Awaitable } from "./environment.js";

export type Party = "environment" | "policy";

function blame(party: Party, doing: string, thrown: unknown): never {
  if (thrown instanceof RewardError) throw thrown;
  const [, place] =
    /\n\s+at (?:.*\()?(?:file:\/\/)?(.*:\d+:\d+)/.exec((thrown as Error)?.stack ?? "") ?? [];
  refuse(party, `the ${party} failed ${doing}: ${reasonOf(thrown)}`, {
    notes: place ? [`thrown at ${place}`] : [],
  });
}

export async function asking<Result>(
  party: Party,
  doing: string,
  work: () => Awaitable<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (thrown) {
    blame(party, doing, thrown);
  }
}

/**
 * Asks the environment about each item, and `take`s each answer as soon as it is there. All calls
 * begin before any is awaited, so that a worker can answer them together.
 */
export function askingEach<Item, Answer, Result>(
  items: readonly Item[],
  doing: (item: Item) => string,
  work: (item: Item, index: number) => Awaitable<Answer>,
  take: (answer: Answer) => Result,
): Awaitable<Result[]> {
  let waits = false;
  const results = items.map((item, index) => {
    let answer;
    try {
      answer = work(item, index);
      if (typeof (answer as Promise<Answer>)?.then !== "function") return take(answer as Answer);
    } catch (thrown) {
      answer = Promise.reject(thrown);
    }
    waits = true;
    return Promise.resolve(answer as Promise<Answer>)
      .then(take)
      .catch((thrown) => blame("environment", doing(item), thrown));
  });
  return waits ? Promise.all(results) : (results as Result[]);
}
