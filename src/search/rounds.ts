/** The search's outer loop. A round asks the strategy for candidates, gates and trains them, and tells it their scores. */

import { setImmediate } from "node:timers/promises";
import { Limiter } from "../runtime/scoring/limiter.js";
import type { Candidate, Proposal } from "./candidates.js";
import type { SearchFolder } from "./folder.js";
import type { Gate } from "./gate.js";
import type { Space, Tokens } from "./space/space.js";
import type { Strategy, TrialPlan } from "./strategies/strategy.js";
import type { Trials } from "./trials.js";

export class Rounds {
  readonly candidates: Candidate[] = [];

  constructor(
    private readonly folder: SearchFolder,
    private readonly trials: Trials,
    private readonly space: Space,
    private readonly gate: Gate,
    private readonly strategy: Strategy,
  ) {}

  async run(round: number): Promise<Candidate[]> {
    const { folder, strategy, trials } = this;
    const stored = folder.rounds.get(round);
    const gated = stored ?? this.propose(await trials.untilStopped(() => strategy.ask(round)));
    const plan = strategy.plan(round);
    const [candidates, proposals] = await Promise.all([
      Promise.all(gated.map(async (proposal) => this.score(await proposal, round, plan))),
      stored ?? this.record(round, gated),
    ]);
    strategy.tell(proposals.map(({ tokens }, at) => ({ tokens, candidate: candidates[at]! })));
    this.candidates.push(...candidates);
    return candidates;
  }

  /** Gates the candidates in order, and yields between them, so that their trials can start. */
  private propose(written: readonly Tokens[]): Promise<Proposal>[] {
    const oneAtATime = new Limiter(1);
    return written.map((tokens) =>
      oneAtATime.run(async () => {
        await setImmediate();
        const printed = await this.trials.untilStopped(() => this.space.print(tokens));
        return { tokens, ...printed, ...this.gate.decide(printed.source) };
      }),
    );
  }

  private async record(
    round: number,
    gated: readonly (Proposal | Promise<Proposal>)[],
  ): Promise<Proposal[]> {
    const proposals = await Promise.all(gated);
    this.folder.record({ round, proposals });
    return proposals;
  }

  private async score(proposal: Proposal, round: number, plan: TrialPlan): Promise<Candidate> {
    const { formula, source, structure, findings, refusal } = proposal;
    const facts = { round, formula, source, structure, findings };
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
    const { name, isRepeat, result, score } = await this.trials.measure({ source, ...plan });
    const { status, reason } = result;
    if (result.status === "failed" && result.isRefusal) {
      return { ...facts, status: "refused", trained: !isRepeat, trial: name, score: 0, reason };
    }
    return { ...facts, status, trained: !isRepeat, trial: name, score, ...(reason && { reason }) };
  }
}
