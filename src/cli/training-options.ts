/** The flags of every command that trains. */

import { Option } from "commander";
import { DEFAULT_SETTINGS, defaultSettingsOf, type Settings } from "../trainer/settings.js";
import { flagOf, parseNumber } from "./settings.js";

const SETTINGS: Readonly<Record<keyof Settings, string>> = {
  groups: "tasks in a batch",
  groupSize: "episodes of each task",
  rounds: "the most batches that a step samples for `keep`",
  learningRate: "the optimizer's step size",
  epochs: "passes over each batch",
  minibatches: "updates in each pass",
  clipLow: "how far below 1 the ratio is clipped",
  clipHigh: "how far above 1 the ratio is clipped",
  kl: "the weight of the KL term",
  discount: "of the returns that a critic learns",
};

export function partOptions(): [env: Option, policy: Option] {
  return [
    new Option(
      "--env <name>",
      "household, textworld-express, textworld, scienceworld, alfworld, math:FILE, or a module such as ./mine.js or ./mine.py",
    ),
    new Option("--policy <name>", "embedded, which is the default, hf:NAME, or a module"),
  ];
}

export function settingOptions(): Option[] {
  return Object.entries(SETTINGS).map(([name, meaning]) => {
    const [usual, ofModels] = [DEFAULT_SETTINGS, defaultSettingsOf("hf:")].map(
      (settings) => settings[name as keyof Settings],
    );
    const help = `${meaning} (default: ${usual}${usual === ofModels ? "" : `, and ${ofModels} for hf`})`;
    return new Option(`${flagOf(name)} <n>`, help).argParser(parseNumber);
  });
}

/** Each signal aborts it, and ends the process at once the second time. */
export function interruption(...signals: readonly NodeJS.Signals[]): AbortSignal {
  const stop = new AbortController();
  for (const signal of signals) process.once(signal, () => stop.abort());
  return stop.signal;
}
