/**
 * A search's configuration: everything that determines its result. It is stored as `search.json`.
 */

import { basename } from "node:path";
import { expectUnchanged } from "../experiment/resume.js";
import { defaultSettingsOf, type TrainingSettings } from "../experiment/settings.js";
import { digestOf } from "./fingerprint.js";
import { withDefaultSettings, type SearchSettings } from "./settings.js";
import { BASE_FILE, DEFAULT_BASES, type Files } from "./space/base.js";

export interface SearchConfig extends SearchSettings {
  /** The environment's name, or null if the user's command does the training. */
  readonly env: string | null;
  readonly policy: string;
  readonly settings: TrainingSettings;
  readonly files: Files;
  /**
   * Whether the baselines run in the finals, and under `derl-pop` pick among checkpoints. It is
   * false only in a search that was begun in format 1.
   */
  readonly baselinesCompete: boolean;
  /**
   * A digest of the command or of the graders' file name. The command itself is not stored, because
   * it may hold a secret. This may change on resume.
   */
  readonly scorer: string | undefined;
}

export function scorerOf(
  command: string | undefined,
  graders: string | undefined,
): SearchConfig["scorer"] {
  const name = command ?? (graders && basename(graders));
  return name && digestOf(name);
}

/** The part of a configuration that the caller specified. */
export interface RequestedConfig extends Pick<SearchConfig, "env" | "policy" | "scorer"> {
  readonly searchSettings: Partial<SearchSettings>;
  readonly settings: Partial<TrainingSettings>;
  readonly files: Files | undefined;
}

export function newConfig({
  env,
  policy,
  scorer,
  searchSettings,
  settings,
  files,
}: RequestedConfig): SearchConfig {
  const completed = withDefaultSettings(searchSettings, env === null);
  return {
    env,
    policy,
    scorer,
    ...completed,
    baselinesCompete: true,
    settings: { ...defaultSettingsOf(policy), ...settings },
    files: files ?? { [BASE_FILE]: DEFAULT_BASES[completed.space] },
  };
}

/**
 * Whatever the caller did not specify keeps its stored value. `rounds` may change, so that a search
 * can be extended.
 */
export function resumedConfig(
  config: SearchConfig,
  requested: RequestedConfig,
  storedAt: string,
): SearchConfig {
  const { env, policy, scorer, settings, files = config.files } = requested;
  const { rounds = config.rounds, ...searchSettings } = requested.searchSettings;
  expectUnchanged(
    "search",
    storedAt,
    [files, config.files],
    [
      [
        { env: env ?? "a command", policy, ...searchSettings },
        { ...config, env: config.env ?? "a command" },
      ],
      [settings, config.settings],
    ],
  );
  return rounds === config.rounds && scorer === config.scorer
    ? config
    : { ...config, rounds, scorer };
}
