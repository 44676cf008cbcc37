/** Finds out what an environment and a policy can supply to a recipe, by playing a few episodes. */

import { refuse } from "../base/diagnostic.js";
import { isObject, show } from "../base/json.js";
import { Random } from "../base/random.js";
import type { Environment } from "./environment.js";
import { TRANSCRIPT_INPUTS } from "./inputs.js";
import type { Policy } from "./policy.js";
import { rollout } from "./rollout.js";

const EPISODES = 4;

export interface Survey {
  readonly maxSteps: number;
  readonly maxTotals: Readonly<Record<string, number>>;
  /** For each signal that is a number, its largest sum over one of the episodes played. */
  readonly seenTotals: Readonly<Record<string, number>>;
  /** The names of the inputs that a recipe may read. */
  readonly inputs: readonly string[];
  readonly canForecast: boolean;
}

function maxTotalsOf({ maxTotals = {} }: Environment): Survey["maxTotals"] {
  const isLimit = (limit: number): boolean => Number.isFinite(limit) && limit > 0;
  if (isObject(maxTotals) && Object.values(maxTotals).every(isLimit)) return maxTotals;
  refuse("environment", `\`maxTotals\` is ${show(maxTotals)}, but should hold numbers above 0`, {
    hint: "name each signal, as in `{ progress: 1 }`",
  });
}

/** A signal counts only if the environment reported a value for it at every step. */
export async function surveyOf(environment: Environment, policy: Policy): Promise<Survey> {
  const random = new Random(0);
  const starts = Array.from({ length: EPISODES }, (_, seed) => ({
    split: "train",
    index: random.whole(0, environment.splits.train!.length - 1),
    seed,
  }));
  const request = { wants: new Set([]), random: () => random.fraction() };
  const episodes = await rollout(environment, policy, starts, request);
  const outcomes = episodes.flatMap((episode) => episode.outcomes);
  const signals = Object.keys(outcomes[0]!).filter((name) =>
    outcomes.every((outcome) => outcome[name] !== undefined && outcome[name] !== null),
  );
  const totalsOf = (name: string): number[] =>
    episodes.map((episode) => episode.outcomes.reduce((sum, at) => sum + Number(at[name]), 0));
  const numbers = signals.filter((name) => outcomes.every((at) => Number.isFinite(at[name])));
  const ofPolicy = policy.abilities.filter((ability) => ability !== "forecast");
  return {
    maxSteps: environment.maxSteps,
    maxTotals: maxTotalsOf(environment),
    seenTotals: Object.fromEntries(numbers.map((name) => [name, Math.max(...totalsOf(name))])),
    inputs: [...new Set([...signals, ...TRANSCRIPT_INPUTS, ...ofPolicy])],
    canForecast: policy.abilities.includes("forecast"),
  };
}
