/** The heads of the network, and the record of a decision that the update needs. */

import type { Decision } from "../../policy.js";
import type { Sampled } from "./categorical.js";
import type { Memory, NetworkInput } from "./memory.js";
import { Layer, LinearHead } from "./network.js";
import { HINDSIGHT_COLUMNS, VERDICT_COLUMNS, type Bag, type Weights } from "./weights.js";

export const VERDICTS = ["positive", "neutral", "negative"] as const;
export const JUDGEMENTS = [1, -1] as const;

export interface EmbeddedDecision extends Decision {
  readonly memory: Memory;
  readonly input: NetworkInput;
  readonly sampled: Sampled;
  readonly verdict: Sampled | undefined;
  /** The features of the action that was taken. */
  readonly taken: Bag;
  /** Whether the episode had taken that action before. */
  readonly isRepeat: boolean;
  /** The features and the sampled verdict in hindsight, once `judge` has run. */
  hindsight: { readonly bags: readonly Bag[]; readonly sampled: Sampled } | undefined;
}

export class Heads {
  readonly layer = new Layer();
  readonly verdict = new LinearHead(VERDICT_COLUMNS);
  readonly hindsight = new LinearHead(HINDSIGHT_COLUMNS);
  /** The value head is a distribution with a single option, whose logit is the value. */
  readonly critic: readonly Bag[];
  private readonly verdictCues: readonly Bag[];
  private readonly forecastCues: Bag[] = [];

  constructor(private readonly weights: Weights) {
    this.critic = [weights.bag("output", ["value"])];
    this.verdictCues = VERDICTS.map((verdict) => weights.bag("output", [`said ${verdict}`]));
  }

  cueOf(verdict: Sampled | undefined): Bag | undefined {
    return verdict && this.verdictCues[verdict.index];
  }

  /** The cue for forecasting the action that many turns later. */
  cueAhead(turns: number): Bag {
    return (this.forecastCues[turns] ??= this.weights.bag("output", [`ahead ${turns}`]));
  }
}
