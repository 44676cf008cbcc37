/** Calls into a user's environment or policy, and reports what it throws as that plugin's error. */

import { refuse, RewardError } from "../base/diagnostic.js";
import { reasonOf } from "../base/json.js";
import type { Awaitable } from "./environment.js";

/** A plugin is an environment or a policy: one that ships, or a user's own. */
export type PluginKind = "environment" | "policy";

function rethrowAsPluginError(kind: PluginKind, activity: string, thrown: unknown): never {
  if (thrown instanceof RewardError) throw thrown;
  const [, place] =
    /\n\s+at (?:.*\()?(?:file:\/\/)?(.*:\d+:\d+)/.exec((thrown as Error)?.stack ?? "") ?? [];
  refuse(kind, `the ${kind} failed ${activity}: ${reasonOf(thrown)}`, {
    notes: place ? [`thrown at ${place}`] : [],
  });
}

/** `activity` completes the message "the policy failed …", as in "in `act`". */
export async function callUserCode<Result>(
  kind: PluginKind,
  activity: string,
  call: () => Awaitable<Result>,
): Promise<Result> {
  try {
    return await call();
  } catch (thrown) {
    rethrowAsPluginError(kind, activity, thrown);
  }
}

/**
 * Calls the environment for each item, and converts each answer as soon as it arrives. All calls
 * start before any is awaited, so that a worker can answer them in one batch. If every call is
 * synchronous, so is the result.
 */
export function callEnvironmentForEach<Item, Answer, Result>(
  items: readonly Item[],
  activity: (item: Item) => string,
  call: (item: Item, index: number) => Awaitable<Answer>,
  convert: (answer: Answer) => Result,
): Awaitable<Result[]> {
  let isAsync = false;
  const results = items.map((item, index) => {
    let answer;
    try {
      answer = call(item, index);
      if (typeof (answer as Promise<Answer>)?.then !== "function") return convert(answer as Answer);
    } catch (thrown) {
      answer = Promise.reject(thrown);
    }
    isAsync = true;
    return Promise.resolve(answer as Promise<Answer>)
      .then(convert)
      .catch((thrown) => rethrowAsPluginError("environment", activity(item), thrown));
  });
  return isAsync ? Promise.all(results) : (results as Result[]);
}
