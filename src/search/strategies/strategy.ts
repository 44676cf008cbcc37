/**
 * A strategy, behind an ask-and-tell interface: it is asked for each round's candidates and for how
 * to train them, and is told their scores. Its state depends only on its seed and on what it was
 * told, so a resumed search rebuilds it from the journal.
 */

import { hashOf, Random } from "../../base/random.js";
import type { Candidate } from "../candidates.js";
import type { SearchSettings } from "../settings.js";
import { draftsOf, type Space, type Tokens } from "../space/space.js";
import type { TrialRequest } from "../trials.js";
import { openOptimizer } from "./open.js";
import type { Optimizer, Rating } from "./optimizer.js";

/** The seed and the length of a trial, and its part in a line of checkpoints. */
export type TrialPlan = Pick<TrialRequest, "seedKey" | "steps" | "start" | "savesCheckpoint">;

export interface Observation {
  readonly tokens: Tokens;
  readonly candidate: Candidate;
}

/** The candidates from which the finalists are taken. */
export interface CandidatePool {
  readonly candidates: readonly Candidate[];
  /** The trial from whose checkpoint these candidates started, under `derl-pop`. */
  readonly start: string | undefined;
  /** The number of consecutive trials that trained each of their policies. */
  readonly generations: number;
}

/**
 * Rates a round for the optimizer. A failed trial says nothing about its candidate, and is left
 * out. A refused or non-finite candidate gets 0, or the round's lowest score if that is negative.
 */
function ratingsOf(round: readonly Observation[]): Rating[] {
  const floor = Math.min(0, ...round.map(({ candidate }) => candidate.score ?? 0));
  return round.flatMap(({ tokens, candidate: { status, score } }) =>
    score === null ? [] : { tokens, score: status === "scored" ? score : floor },
  );
}

export abstract class Strategy {
  pool: CandidatePool = { candidates: [], start: undefined, generations: 1 };
  /** The optimizer is opened on demand: a search that only replays its journal needs none. */
  private optimizer: Optimizer | undefined;
  /** The rounds that the optimizer has yet to learn from. */
  private readonly unlearned: Rating[][] = [];

  constructor(
    protected readonly settings: SearchSettings,
    private readonly space: Space,
  ) {}

  /** Has the optimizer write a round's candidates. A round in the journal is not asked for again. */
  async ask(round: number): Promise<Tokens[]> {
    const { settings, space } = this;
    const optimizer = (this.optimizer ??= await openOptimizer(settings, space));
    for (const ratings of this.unlearned.splice(0)) {
      await optimizer.learn(ratings.filter(({ tokens }) => draftsOf(space, tokens)));
    }
    return optimizer.write(
      settings.candidates,
      new Random(hashOf(settings.seed, "formulas", round)),
    );
  }

  /** Chooses how the candidates of a round are trained. */
  abstract plan(round: number): TrialPlan;

  tell(round: readonly Observation[]): void {
    this.unlearned.push(ratingsOf(round));
    this.pool = this.poolAfter(round.map(({ candidate }) => candidate));
  }

  close(): void {
    this.optimizer?.close?.();
  }

  protected abstract poolAfter(round: readonly Candidate[]): CandidatePool;
}
