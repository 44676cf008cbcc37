/** How a run trains, whatever its recipe. The defaults were tuned with the outcome alone. */

import { refuse } from "../base/diagnostic.js";
import { show } from "../base/json.js";
import { quote } from "../base/wording.js";
import type { UpdateSettings } from "./policy.js";

export interface Settings extends UpdateSettings {
  /** Tasks in each batch, and episodes of each. */
  readonly groups: number;
  readonly groupSize: number;
  /** The most batches that one step may sample until `keep` has let a whole one through. */
  readonly rounds: number;
  /** That of the returns which a critic learns. */
  readonly discount: number;
}

export const DEFAULT_SETTINGS: Settings = {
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

/** A pretrained model takes far smaller steps than the embedded policy. */
export function defaultSettingsOf(policy: string): Settings {
  return policy.startsWith("hf:")
    ? { ...DEFAULT_SETTINGS, learningRate: 0.0003 }
    : DEFAULT_SETTINGS;
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 1 && value <= 1024;
const COUNT = [isCount, "a whole number from 1 to 1,024"] as const;
const SHARE = [(value: number) => value >= 0 && value <= 1, "a number from 0 to 1"] as const;
const WEIGHT = [(value: number) => value >= 0 && value < Infinity, "a number from 0"] as const;

const ALLOWED: Readonly<Record<keyof Settings, readonly [(value: number) => boolean, string]>> = {
  groups: COUNT,
  groupSize: COUNT,
  rounds: COUNT,
  epochs: COUNT,
  minibatches: COUNT,
  learningRate: WEIGHT,
  clipLow: SHARE,
  clipHigh: WEIGHT,
  kl: WEIGHT,
  discount: SHARE,
};

export const SETTING_NAMES = Object.keys(ALLOWED) as (keyof Settings)[];

/** Those that are given among some options. */
export function settingsIn(options: Partial<Settings>): Partial<Settings> {
  const given = SETTING_NAMES.filter((name) => options[name] !== undefined);
  for (const name of given) {
    const [value, [isAllowed, wanted]] = [options[name], ALLOWED[name]];
    if (typeof value === "number" && isAllowed(value)) continue;
    refuse("usage", `${quote(name)} is ${show(value)}, but should be ${wanted}`);
  }
  return Object.fromEntries(given.map((name) => [name, options[name]]));
}
