/** The outer loop: write candidates, gate them, train those admitted, and learn from their scores. */

import { hashOf, Random } from "../base/random.js";
import { ranked, type Candidate, type Proposal } from "./candidates.js";
import { rule } from "./gate.js";
import type { Optimizer, Rated } from "./optimizer.js";
import { spell } from "./space/spelling.js";
import { wordsOf, type Word } from "./space/words.js";
import { openOptimizer } from "./strategies/opening.js";
import type { Setup, Trials } from "./trials.js";

/** The candidates that the winner is chosen from, and the checkpoint from which they started. */
export interface Field {
  readonly candidates: readonly Candidate[];
  readonly start: string | undefined;
  /** How many trials in a row it took to train one of them. */
  readonly legs: number;
}

export class Rounds {
  readonly candidates: Candidate[] = [];
  field: Field = { candidates: [], start: undefined, legs: 1 };
  private readonly words: readonly Word[];
  private readonly isPopulation: boolean;
  private optimizer: Optimizer | undefined;
  /** What the optimizer has yet to learn. */
  private readonly lessons: Rated[][] = [];

  constructor(
    private readonly setup: Setup,
    private readonly trials: Trials,
  ) {
    this.words = wordsOf(setup.base, setup.plan.steps);
    this.isPopulation = setup.plan.strategy === "derl-pop";
  }

  async play(round: number): Promise<Candidate[]> {
    const { folder } = this.setup;
    if (!folder.rounds.has(round)) folder.record({ round, proposals: await this.propose(round) });
    const proposals = folder.rounds.get(round)!;

    const start = this.isPopulation
      ? (ranked(this.field.candidates)[0]?.trial ?? undefined)
      : undefined;
    const candidates = await Promise.all(proposals.map((found) => this.score(found, round, start)));
    this.candidates.push(...candidates);
    this.lessons.push(this.lessonOf(proposals, candidates));
    if (!this.isPopulation) this.field = { ...this.field, candidates: this.candidates };
    else if (ranked(candidates).length > 0 || this.field.candidates.length === 0) {
      this.field = { candidates, start, legs: start ? this.field.legs + 1 : 1 };
    }
    return candidates;
  }

  close(): void {
    this.optimizer?.close?.();
  }

  /** A search that only replays its rounds needs none. */
  private async openOptimizer(): Promise<Optimizer> {
    const { plan, optimizer = plan.optimizer } = this.setup;
    return (this.optimizer ??= await openOptimizer({ ...plan, optimizer }, this.words));
  }

  private async propose(round: number): Promise<Proposal[]> {
    const { plan, base } = this.setup;
    const optimizer = await this.openOptimizer();
    const formulas = await this.trials.untilStopped(async () => {
      for (const lesson of this.lessons.splice(0)) await optimizer.learn(lesson);
      return optimizer.write(plan.candidates, new Random(hashOf(plan.seed, "formulas", round)));
    });
    return Promise.all(
      formulas.map(async (formula) => {
        const words = formula.map(({ text }) => text);
        const source = await base.recipeOf(spell(words));
        return { words, source, ...rule(plan.gate, { path: base.source.path, text: source }) };
      }),
    );
  }

  private async score(
    proposal: Proposal,
    round: number,
    start: string | undefined,
  ): Promise<Candidate> {
    const { words, source, structure, findings, refusal } = proposal;
    const facts = { round, formula: spell(words), source, structure, findings };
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
    // One seed for all makes scores comparable and repeats free. A policy that goes on needs new tasks.
    const keeps = this.isPopulation;
    const purpose = ["round", keeps ? round : 1];
    const { name, isRepeat, result } = await this.trials.run({
      source,
      purpose,
      split: "validation",
      start,
      keeps,
    });
    const { status, scores, reason } = result;
    const score = scores?.validation ?? null;
    return { ...facts, status, trained: !isRepeat, trial: name, score, ...(reason && { reason }) };
  }

  /** A failed trial says nothing of its formula. Where scores fall below 0, a refusal is no better. */
  private lessonOf(proposals: readonly Proposal[], candidates: readonly Candidate[]): Rated[] {
    const floor = Math.min(0, ...candidates.map(({ score }) => score ?? 0));
    return candidates.flatMap(({ status, score }, at) => {
      const formula = proposals[at]!.words.map((text) =>
        this.words.find((word) => word.text === text)!,
      );
      return score === null ? [] : { formula, score: status === "scored" ? score : floor };
    });
  }
}
