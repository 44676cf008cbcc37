/** Tells a bare `step` that counts an agent's turns from one that is the training step. */

import { isAbsent, type JsonObject } from "../../base/json.js";
import { GROUP_FIELDS } from "../../runtime/episodes/grouping.js";

/** The decision is made from this many episodes at the start of a file. */
export const TURN_COUNT_SAMPLE = 256;

/** A turn count falls between at least this share of a task's successive rollouts. */
const MIN_FALLING_SHARE = 0.1;
/** Read as a training step, it would put at least this share of the episodes in groups of one. */
const MIN_ALONE_SHARE = 0.25;

/**
 * In a training log, a task's step only rises, and each step holds several of its rollouts. A count
 * of turns rises and falls from one rollout to the next, and rarely repeats. It may also equal the
 * length of `steps`.
 */
export function stepCountsTurns(episodes: readonly JsonObject[]): boolean {
  const isLength = ({ step, steps }: JsonObject): boolean =>
    Array.isArray(steps) && steps.length === step;
  if (episodes.every(isLength) && episodes.some(({ step }) => step !== episodes[0]!.step)) {
    return true;
  }

  const stepsByTask = new Map<unknown, number[]>();
  for (const episode of episodes) {
    const task = [...GROUP_FIELDS, "prompt"].map((name) => episode[name]).find(isPresent);
    if (task === undefined) continue;
    const key = JSON.stringify(task);
    stepsByTask.set(key, [...(stepsByTask.get(key) ?? []), Number(episode.step)]);
  }
  let [pairs, falling, alone] = [0, 0, 0];
  for (const steps of stepsByTask.values()) {
    pairs += steps.length - 1;
    falling += steps.filter((step, at) => at > 0 && step < steps[at - 1]!).length;
    alone += steps.filter((step) => steps.indexOf(step) === steps.lastIndexOf(step)).length;
  }
  return (
    falling >= Math.max(MIN_FALLING_SHARE * pairs, 1) && alone >= MIN_ALONE_SHARE * episodes.length
  );
}

const isPresent = (value: unknown): boolean => !isAbsent(value);
