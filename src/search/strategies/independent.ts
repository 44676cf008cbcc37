/** DERL, the surrogate and random search: every trial starts from an untrained policy. */

import type { Candidate } from "../candidates.js";
import { Strategy, type CandidatePool, type TrialPlan } from "./strategy.js";

export class IndependentTrials extends Strategy {
  /**
   * Full-length trials are costly, so they share one seed, and a repeated candidate needs no trial.
   * Short ones take a new seed in each round, so that a repeat tests a candidate's luck.
   */
  plan(round: number): TrialPlan {
    const { steps, trialSteps } = this.settings;
    const seedKey = ["round", trialSteps < steps ? round : 1];
    return { seedKey, steps: trialSteps, start: undefined, savesCheckpoint: false };
  }

  protected poolAfter(round: readonly Candidate[]): CandidatePool {
    return { ...this.pool, candidates: [...this.pool.candidates, ...round] };
  }
}
