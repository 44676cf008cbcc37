/** A run's configuration: everything that determines its result. It is stored as `run.json`. */

import type { Program } from "../../compiler/program.js";
import { expectUnchanged } from "../../experiment/resume.js";
import { defaultSettingsOf, type TrainingSettings } from "../../experiment/settings.js";

const DEFAULT_STEPS = 100;

export interface RunConfig {
  /**
   * The texts of the recipe and the user's modules, by namespace prefix. The recipe's prefix is
   * empty.
   */
  readonly files: Readonly<Record<string, string>>;
  readonly env: string;
  readonly policy: string;
  readonly seed: number;
  /** The only field that may change on resume, so that a run can be extended. */
  readonly steps: number;
  readonly params: Readonly<Record<string, number>>;
  readonly settings: TrainingSettings;
}

/** The part of a configuration that the caller specified. */
export interface RequestedConfig extends Pick<RunConfig, "files" | "env" | "policy" | "params"> {
  readonly seed: number | undefined;
  readonly steps: number | undefined;
  readonly settings: Partial<TrainingSettings>;
}

/** Leaves out the standard library, so that a run can be resumed after a release has fixed it. */
export function filesOf({ namespace }: Program): RunConfig["files"] {
  const modules = new Set([namespace]);
  for (const { tree, uses } of modules) {
    for (const declaration of tree.declarations) {
      if (declaration.kind === "use" && declaration.isFile) {
        modules.add(uses.get(declaration.name.value)!);
      }
    }
  }
  return Object.fromEntries([...modules].map(({ prefix, tree }) => [prefix, tree.source.text]));
}

export function newConfig({
  seed = 0,
  steps = DEFAULT_STEPS,
  settings,
  ...rest
}: RequestedConfig): RunConfig {
  return { ...rest, seed, steps, settings: { ...defaultSettingsOf(rest.policy), ...settings } };
}

/** Whatever the caller did not specify keeps its stored value. */
export function resumedConfig(
  config: RunConfig,
  requested: RequestedConfig,
  storedAt: string,
): RunConfig {
  const { env, policy, seed, settings, params, files } = requested;
  expectUnchanged(
    "run",
    storedAt,
    [files, config.files],
    [
      [{ env, policy, seed }, config],
      [settings, config.settings],
      [params, config.params],
    ],
  );
  return { ...config, steps: requested.steps ?? config.steps };
}
