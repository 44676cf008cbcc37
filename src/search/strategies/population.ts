/** DERL-pop: each round's trials continue from the best checkpoint of the round before. */

import { ranked, type Candidate } from "../candidates.js";
import { Strategy, type CandidatePool, type TrialPlan } from "./strategy.js";

export class Population extends Strategy {
  /** A policy keeps training, so each round needs a new seed for new tasks. */
  plan(round: number): TrialPlan {
    const { trialSteps: steps } = this.settings;
    return { seedKey: ["round", round], steps, start: this.bestCheckpoint, savesCheckpoint: true };
  }

  /** The pool is the last round in which a candidate had a score. */
  protected poolAfter(round: readonly Candidate[]): CandidatePool {
    const { pool, bestCheckpoint: start } = this;
    if (ranked(round).length === 0 && pool.candidates.length > 0) return pool;
    return { candidates: round, start, generations: start ? pool.generations + 1 : 1 };
  }

  private get bestCheckpoint(): string | undefined {
    return ranked(this.pool.candidates)[0]?.trial ?? undefined;
  }
}
