/** An executor runs trials: in local processes, or on a Ray cluster. */

import { pathInPackage } from "../api/package.js";
import type { Job, TrialResult } from "./trial/job.js";

export const TRIAL_SCRIPT = pathInPackage("dist/lib/trial.js");

export interface Executor {
  /**
   * Runs one attempt. A crash, a timeout or a lost worker is a failed result. The promise rejects
   * only if no trial can run.
   */
  run(job: Job): Promise<TrialResult>;
  /** Kills all the executor's processes. Attempts that are still running never settle. */
  close(): Promise<void>;
}

export const timeoutReason = (seconds: number): string => `it did not end within ${seconds} s`;
