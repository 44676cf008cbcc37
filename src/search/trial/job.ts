/** What a trial's process is told, and what it answers. Each is one line of JSON. */

import { join } from "node:path";
import type { Settings } from "../../trainer/settings.js";

/** rewardc's own trainer. Parts are named, since they are opened in another process. */
export interface Training {
  readonly env: string;
  readonly policy: string;
  readonly graders: string | undefined;
  readonly graderTimeout: number | undefined;
  readonly settings: Settings;
}

export interface Job {
  /** The search's folder. The recipe's modules stand there. */
  readonly folder: string;
  readonly modules: readonly string[];
  readonly name: string;
  readonly source: string;
  readonly seed: number;
  readonly steps: number;
  /** Only a trial for `test` sees the test tasks. */
  readonly split: "validation" | "test";
  /** The name of the trial whose checkpoint it starts from. */
  readonly start: string | undefined;
  /** Whether another may start from this one. */
  readonly keeps: boolean;
  readonly trainer: Training | { readonly command: string };
}

export type SplitScores = Readonly<Record<string, number>>;

export type Result =
  | { readonly status: "scored"; readonly scores: SplitScores; readonly reason?: undefined }
  // The recipe is to blame, so its scores are 0.
  | { readonly status: "not_finite"; readonly scores: SplitScores; readonly reason: string }
  | {
      readonly status: "failed";
      readonly scores?: undefined;
      readonly reason: string;
      /** The recipe needs what the environment or the policy lacks, so no attempt can do better. */
      readonly isMismatch?: boolean;
    };

export const failure = (reason: string): Result => ({ status: "failed", reason });

export function trialFolder({ folder }: Job, name: string): string {
  return join(folder, "trials", name);
}
