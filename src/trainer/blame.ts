/** Calls into a user's environment or policy, so that what goes wrong there is told as theirs. */

import { refuse, RewardError } from "../parser/diagnostic.js";
import { reasonOf } from "../runtime/values.js";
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

/** All calls begin before any is awaited, so that a worker can answer them together. */
export function askingEach<Item, Result>(
  items: readonly Item[],
  doing: (item: Item) => string,
  work: (item: Item, index: number) => Awaitable<Result>,
): Awaitable<Result[]> {
  let waits = false;
  const results = items.map((item, index) => {
    let result;
    try {
      result = work(item, index);
    } catch (thrown) {
      result = Promise.reject(thrown);
    }
    if (!(result instanceof Promise)) return result;
    waits = true;
    return result.catch((thrown) => blame("environment", doing(item), thrown));
  });
  return waits ? Promise.all(results) : (results as Result[]);
}
