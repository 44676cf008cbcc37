/** The flags of every command that trains. */

import { Option } from "commander";
import {
  DEFAULT_SETTINGS,
  defaultSettingsOf,
  type TrainingSettings,
} from "../experiment/settings.js";
import { flagOf, parseNumber } from "./settings.js";

const SETTINGS: Readonly<Record<keyof TrainingSettings, string>> = {
  groups: "tasks in a batch",
  groupSize: "episodes of each task",
  rounds: "the most batches that a step samples to replace what `keep` drops",
  learningRate: "the optimizer's step size",
  epochs: "passes over each batch",
  minibatches: "optimizer steps in each pass",
  clipLow: "how far below 1 PPO's ratio is clipped",
  clipHigh: "how far above 1 PPO's ratio is clipped",
  kl: "the weight of the KL term",
  discount: "the discount factor (gamma) for the critic's targets",
};

export function pluginOptions(): [env: Option, policy: Option] {
  return [
    new Option(
      "--env <name>",
      "household, textworld-express, textworld, scienceworld, alfworld, math:FILE, or a module such as ./mine.js or ./mine.py",
    ),
    new Option("--policy <name>", "embedded (the default), hf:NAME, or a module"),
  ];
}

export function settingOptions(): Option[] {
  return Object.entries(SETTINGS).map(([name, meaning]) => {
    const [forEmbedded, forLanguageModels] = [DEFAULT_SETTINGS, defaultSettingsOf("hf:")].map(
      (settings) => settings[name as keyof TrainingSettings],
    );
    const help = `${meaning} (default: ${forEmbedded}${forEmbedded === forLanguageModels ? "" : `, and ${forLanguageModels} for hf`})`;
    return new Option(`${flagOf(name)} <n>`, help).argParser(parseNumber);
  });
}

/**
 * Returns an `AbortSignal` that the given signals abort. A second signal ends the process at once.
 */
export function abortOnSignals(...signals: readonly NodeJS.Signals[]): AbortSignal {
  const stop = new AbortController();
  for (const signal of signals) process.once(signal, () => stop.abort());
  return stop.signal;
}
