/** The hyperparameters of training. Their defaults were tuned with the outcome reward alone. */

import { refuse } from "../base/diagnostic.js";
import { show } from "../base/json.js";
import { quote } from "../base/wording.js";

/** The settings that a policy's `update` receives. They are public API. */
export interface UpdateSettings {
  readonly learningRate: number;
  /** The number of passes over each batch. */
  readonly epochs: number;
  /** The number of optimizer steps in each pass. */
  readonly minibatches: number;
  /** PPO clips the ratio of new to old probability to [1 - `clipLow`, 1 + `clipHigh`]. */
  readonly clipLow: number;
  readonly clipHigh: number;
  /** The weight of the KL divergence from the untrained policy. */
  readonly kl: number;
}

export interface TrainingSettings extends UpdateSettings {
  /** The number of tasks in each batch. */
  readonly groups: number;
  /** The number of episodes of each task. */
  readonly groupSize: number;
  /** The most batches that one step samples to replace the episodes that `keep` drops. */
  readonly rounds: number;
  /** The discount factor (gamma) for the critic's targets. */
  readonly discount: number;
}

export const DEFAULT_SETTINGS: TrainingSettings = {
  groups: 4,
  groupSize: 4,
  rounds: 4,
  learningRate: 0.03,
  epochs: 1,
  minibatches: 2,
  clipLow: 0.2,
  clipHigh: 0.2,
  kl: 0,
  discount: 0.99,
};

/** A pretrained model needs a far lower learning rate than the embedded policy. */
export function defaultSettingsOf(policy: string): TrainingSettings {
  return policy.startsWith("hf:")
    ? { ...DEFAULT_SETTINGS, learningRate: 0.0003 }
    : DEFAULT_SETTINGS;
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 1 && value <= 1024;
const COUNT = [isCount, "a whole number from 1 to 1,024"] as const;
const FRACTION = [(value: number) => value >= 0 && value <= 1, "a number from 0 to 1"] as const;
const NON_NEGATIVE = [
  (value: number) => value >= 0 && value < Infinity,
  "a number from 0",
] as const;

const ALLOWED: Readonly<
  Record<keyof TrainingSettings, readonly [(value: number) => boolean, string]>
> = {
  groups: COUNT,
  groupSize: COUNT,
  rounds: COUNT,
  epochs: COUNT,
  minibatches: COUNT,
  learningRate: NON_NEGATIVE,
  clipLow: FRACTION,
  clipHigh: NON_NEGATIVE,
  kl: NON_NEGATIVE,
  discount: FRACTION,
};

export const SETTING_NAMES = Object.keys(ALLOWED) as (keyof TrainingSettings)[];

/** Picks the settings out of a caller's options, and validates them. */
export function settingsIn(options: Partial<TrainingSettings>): Partial<TrainingSettings> {
  const specified = SETTING_NAMES.filter((name) => options[name] !== undefined);
  for (const name of specified) {
    const [value, [isAllowed, expected]] = [options[name], ALLOWED[name]];
    if (typeof value === "number" && isAllowed(value)) continue;
    refuse("usage", `${quote(name)} is ${show(value)}, but should be ${expected}`);
  }
  return Object.fromEntries(specified.map((name) => [name, options[name]]));
}
