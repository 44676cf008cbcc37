/** The messages to and from a trial's process. Each is one line of JSON. */

import { join } from "node:path";
import type { TrainingSettings } from "../../experiment/settings.js";

/**
 * The setup of rewardc's own trainer. Plugins are given by name, because another process opens
 * them.
 */
export interface TrainerJob {
  readonly env: string;
  readonly policy: string;
  readonly graders: string | undefined;
  readonly graderTimeout: number | undefined;
  readonly settings: TrainingSettings;
}

export interface Job {
  /** The search's folder, which also holds the recipe's modules. */
  readonly folder: string;
  readonly modules: readonly string[];
  readonly name: string;
  readonly source: string;
  readonly seed: number;
  readonly steps: number;
  /** Only a `test` trial is evaluated on the test splits. */
  readonly split: "validation" | "test";
  /** The trial from whose checkpoint this one starts. */
  readonly start: string | undefined;
  /** Whether to save a checkpoint, so that another trial can start from this one. */
  readonly savesCheckpoint: boolean;
  readonly trainer: TrainerJob | { readonly command: string };
}

export type SplitScores = Readonly<Record<string, number>>;

export type TrialResult =
  | { readonly status: "scored"; readonly scores: SplitScores; readonly reason?: undefined }
  // The reward was not finite. That is the recipe's fault, so its scores are 0.
  | { readonly status: "not_finite"; readonly scores: SplitScores; readonly reason: string }
  | {
      readonly status: "failed";
      readonly scores?: undefined;
      readonly reason: string;
      /**
       * The recipe needs an input that the environment or the policy lacks, so a retry cannot help.
       */
      readonly isMismatch?: boolean;
    };

export const failure = (reason: string): TrialResult => ({ status: "failed", reason });

export function trialFolder({ folder }: Job, name: string): string {
  return join(folder, "trials", name);
}
