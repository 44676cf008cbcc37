/** The parts of the network that a decision goes through, and what one leaves behind for training. */

import type { Decision } from "../../policy.js";
import type { Drawn } from "./choices.js";
import type { Memory, Position } from "./memory.js";
import { Layer, LinearHead } from "./network.js";
import { HINDSIGHT_COLUMNS, VERDICT_COLUMNS, type Bag, type Weights } from "./weights.js";

export const VERDICTS = ["positive", "neutral", "negative"] as const;
export const JUDGEMENTS = [1, -1] as const;

export interface Move extends Decision {
  readonly memory: Memory;
  readonly position: Position;
  readonly drawn: Drawn;
  readonly verdict: Drawn | undefined;
  /** The action as a feature, and whether the episode had taken it before. */
  readonly taken: Bag;
  readonly isRepeat: boolean;
  /** Once it has been judged. */
  hindsight: { readonly bags: readonly Bag[]; readonly drawn: Drawn } | undefined;
}

export class Heads {
  readonly layer = new Layer();
  readonly verdict = new LinearHead(VERDICT_COLUMNS);
  readonly hindsight = new LinearHead(HINDSIGHT_COLUMNS);
  /** The one option whose logit is the value. */
  readonly critic: readonly Bag[];
  private readonly verdictCues: readonly Bag[];
  private readonly forecastCues: Bag[] = [];

  constructor(private readonly weights: Weights) {
    this.critic = [weights.bag("output", ["value"])];
    this.verdictCues = VERDICTS.map((verdict) => weights.bag("output", [`said ${verdict}`]));
  }

  cueOf(verdict: Drawn | undefined): Bag | undefined {
    return verdict && this.verdictCues[verdict.index];
  }

  /** For the action that many turns later. */
  cueAhead(turns: number): Bag {
    return (this.forecastCues[turns] ??= this.weights.bag("output", [`ahead ${turns}`]));
  }
}
