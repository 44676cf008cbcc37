/** Where trials run. */

import { pathInPackage } from "../api/package.js";
import type { Job, Result } from "./trial/job.js";

export const TRIAL_SCRIPT = pathInPackage("dist/lib/trial.js");

export interface Executor {
  /** One attempt. A crash, a hang or a lost worker is a result. It rejects if no trial can run. */
  run(job: Job): Promise<Result>;
  /** Ends all that it has started. Open attempts are never answered. */
  close(): Promise<void>;
}

export const overdue = (seconds: number): string => `it did not end within ${seconds} s`;
