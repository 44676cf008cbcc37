/** The outer loop: write candidates, gate them, train on them, and learn from their scores. */

import { hashOf, Random } from "../base/random.js";
import { ranked, type Candidate, type Proposal } from "./candidates.js";
import { applyGate } from "./gate.js";
import type { Optimizer, RatedFormula } from "./optimizer.js";
import { printFormula } from "./space/printing.js";
import { vocabularyOf, type Token } from "./space/vocabulary.js";
import { openOptimizer } from "./strategies/open.js";
import type { SearchSetup, Trials } from "./trials.js";

/**
 * The candidates from which the winner is chosen: all of them, or under `derl-pop` those of the
 * last round that had a score.
 */
export interface CandidatePool {
  readonly candidates: readonly Candidate[];
  /** The trial from whose checkpoint these candidates started, under `derl-pop`. */
  readonly start: string | undefined;
  /** The number of consecutive trials that trained each of their policies. */
  readonly generations: number;
}

export class Rounds {
  readonly candidates: Candidate[] = [];
  pool: CandidatePool = { candidates: [], start: undefined, generations: 1 };
  private readonly vocabulary: readonly Token[];
  /** Whether the strategy is `derl-pop`, where each round continues the best policy so far. */
  private readonly isPopulation: boolean;
  private optimizer: Optimizer | undefined;
  /** The rounds that the optimizer has yet to learn from. */
  private readonly unlearned: RatedFormula[][] = [];

  constructor(
    private readonly setup: SearchSetup,
    private readonly trials: Trials,
  ) {
    this.vocabulary = vocabularyOf(setup.base, setup.config.steps);
    this.isPopulation = setup.config.strategy === "derl-pop";
  }

  async run(round: number): Promise<Candidate[]> {
    const { folder } = this.setup;
    if (!folder.rounds.has(round)) folder.record({ round, proposals: await this.propose(round) });
    const proposals = folder.rounds.get(round)!;

    const start = this.isPopulation
      ? (ranked(this.pool.candidates)[0]?.trial ?? undefined)
      : undefined;
    const candidates = await Promise.all(
      proposals.map((proposal) => this.score(proposal, round, start)),
    );
    this.candidates.push(...candidates);
    this.unlearned.push(this.ratingsOf(proposals, candidates));
    if (!this.isPopulation) this.pool = { ...this.pool, candidates: this.candidates };
    else if (ranked(candidates).length > 0 || this.pool.candidates.length === 0) {
      this.pool = { candidates, start, generations: start ? this.pool.generations + 1 : 1 };
    }
    return candidates;
  }

  close(): void {
    this.optimizer?.close?.();
  }

  /** Opens the optimizer on demand: a search that only replays its journal needs none. */
  private async openOptimizer(): Promise<Optimizer> {
    const { config, optimizer = config.optimizer } = this.setup;
    return (this.optimizer ??= await openOptimizer({ ...config, optimizer }, this.vocabulary));
  }

  private async propose(round: number): Promise<Proposal[]> {
    const { config, base } = this.setup;
    const optimizer = await this.openOptimizer();
    const formulas = await this.trials.untilStopped(async () => {
      for (const ratings of this.unlearned.splice(0)) await optimizer.learn(ratings);
      return optimizer.write(config.candidates, new Random(hashOf(config.seed, "formulas", round)));
    });
    return Promise.all(
      formulas.map(async (formula) => {
        const words = formula.map(({ text }) => text);
        const source = await base.recipeOf(printFormula(words));
        return {
          words,
          source,
          ...applyGate(config.gate, { path: base.source.path, text: source }),
        };
      }),
    );
  }

  private async score(
    proposal: Proposal,
    round: number,
    start: string | undefined,
  ): Promise<Candidate> {
    const { words, source, structure, findings, refusal } = proposal;
    const facts = { round, formula: printFormula(words), source, structure, findings };
    if (refusal !== undefined) {
      return {
        ...facts,
        status: "refused",
        trained: false,
        trial: null,
        score: 0,
        reason: refusal,
      };
    }
    // A single seed for all rounds makes scores comparable and lets equal candidates share a trial.
    // Under `derl-pop` a policy keeps training, so each round needs a new seed for new tasks.
    const seedKey = ["round", this.isPopulation ? round : 1];
    const { name, isRepeat, result } = await this.trials.run({
      source,
      seedKey,
      split: "validation",
      start,
      savesCheckpoint: this.isPopulation,
    });
    const { status, scores, reason } = result;
    const score = scores?.validation ?? null;
    return { ...facts, status, trained: !isRepeat, trial: name, score, ...(reason && { reason }) };
  }

  /**
   * Rates a round's formulas for the optimizer. A failed trial says nothing about its formula, and
   * is left out. A refused or non-finite candidate gets 0, or the round's lowest score if that is
   * negative.
   */
  private ratingsOf(
    proposals: readonly Proposal[],
    candidates: readonly Candidate[],
  ): RatedFormula[] {
    const floor = Math.min(0, ...candidates.map(({ score }) => score ?? 0));
    return candidates.flatMap(({ status, score }, at) => {
      const formula = proposals[at]!.words.map((text) =>
        this.vocabulary.find((token) => token.text === text)!,
      );
      return score === null ? [] : { formula, score: status === "scored" ? score : floor };
    });
  }
}
