/** Finds out what an environment and a policy can supply to a recipe, by playing a few episodes. */

import { refuse } from "../base/diagnostic.js";
import { spanning, type Interval } from "../base/interval.js";
import { isObject, show } from "../base/json.js";
import { Random } from "../base/random.js";
import type { Environment } from "./environment.js";
import { TRANSCRIPT_INPUTS } from "./inputs.js";
import { POLICY_INPUTS, type Ability, type Policy } from "./policy.js";
import { rollout, type Episode } from "./rollout.js";

const EPISODES = 4;

/** What the survey saw of one of the environment's signals. */
export interface SeenSignal {
  /** An input at episode level needs a value only at the last step. */
  readonly isAtEveryStep: boolean;
  /** The range of its values and its largest sum over an episode, if all were numbers or bools. */
  readonly numbers: { readonly range: Interval; readonly total: number } | null;
}

export interface Survey {
  readonly maxSteps: number;
  readonly maxTotals: Readonly<Record<string, number>>;
  /** The names of the inputs that the environment, the trainer and the policy supply. */
  readonly inputs: readonly string[];
  readonly seen: Readonly<Record<string, SeenSignal>>;
  readonly abilities: readonly Ability[];
}

const isPresent = (value: unknown): boolean => value !== undefined && value !== null;
const isNumeric = (value: unknown): boolean => typeof value === "boolean" || Number.isFinite(value);

function seenOf(name: string, episodes: readonly Episode[]): SeenSignal {
  const values = episodes.map(({ outcomes }) => outcomes.map((outcome) => outcome[name]));
  const present = values.map((ofEpisode) => ofEpisode.filter(isPresent));
  const isAtEveryStep = values.flat().every(isPresent);
  if (!present.flat().every(isNumeric)) return { isAtEveryStep, numbers: null };
  const totals = present.map((all) => all.reduce<number>((sum, value) => sum + Number(value), 0));
  const range = spanning(...new Set(present.flat().map(Number)));
  return { isAtEveryStep, numbers: { range, total: Math.max(...totals) } };
}

function maxTotalsOf({ maxTotals = {} }: Environment): Survey["maxTotals"] {
  const isLimit = (limit: number): boolean => Number.isFinite(limit) && limit > 0;
  if (isObject(maxTotals) && Object.values(maxTotals).every(isLimit)) return maxTotals;
  refuse("environment", `\`maxTotals\` is ${show(maxTotals)}, but should hold numbers above 0`, {
    hint: "name each signal, as in `{ progress: 1 }`",
  });
}

export async function surveyOf(environment: Environment, policy: Policy): Promise<Survey> {
  const random = new Random(0);
  const starts = Array.from({ length: EPISODES }, (_, seed) => ({
    split: "train",
    index: random.whole(0, environment.splits.train!.length - 1),
    seed,
  }));
  const request = { wants: new Set([]), random: () => random.fraction() };
  const episodes = await rollout(environment, policy, starts, request);
  const endings = episodes.map(({ outcomes }) => outcomes.at(-1)!);
  const reserved: readonly string[] = [...TRANSCRIPT_INPUTS, ...POLICY_INPUTS];
  const signals = Object.keys(endings[0]!).filter(
    (name) => !reserved.includes(name) && endings.every((ending) => isPresent(ending[name])),
  );
  const ofPolicy = POLICY_INPUTS.filter((input) => policy.abilities.includes(input));
  return {
    maxSteps: environment.maxSteps,
    maxTotals: maxTotalsOf(environment),
    inputs: [...signals, ...TRANSCRIPT_INPUTS, ...ofPolicy],
    seen: Object.fromEntries(signals.map((name) => [name, seenOf(name, episodes)])),
    abilities: policy.abilities,
  };
}
