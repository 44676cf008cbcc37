/** The heads of the network, and the record of a decision that the update needs. */

import type { Decision } from "../../policy.js";
import { BagSums } from "./bag-sums.js";
import type { Sampled } from "./categorical.js";
import type { Featurizer } from "./features.js";
import type { Memory, NetworkInput } from "./memory.js";
import { Layer, LinearHead, NO_CUE, type Cue } from "./network.js";
import type { Bag } from "./vocabulary.js";
import { HINDSIGHT_COLUMNS, LAYER_COLUMNS, VERDICT_COLUMNS, type Weights } from "./weights.js";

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
  readonly layer: Layer;
  readonly verdict: LinearHead;
  readonly hindsight: LinearHead;
  /** The value head is a distribution with a single option, whose logit is the value. */
  readonly critic: readonly Bag[];
  private readonly verdictCues: readonly Cue[];
  private readonly forecastCues: Cue[] = [NO_CUE];

  constructor(
    readonly weights: Weights,
    private readonly featurizer: Featurizer,
  ) {
    this.layer = new Layer(new BagSums(weights, LAYER_COLUMNS));
    this.verdict = new LinearHead(new BagSums(weights, VERDICT_COLUMNS));
    this.hindsight = new LinearHead(new BagSums(weights, HINDSIGHT_COLUMNS));
    this.critic = [featurizer.named("value")];
    this.verdictCues = VERDICTS.map((verdict) => [featurizer.named(`said ${verdict}`)]);
  }

  /** Moves the gradients that the heads have accumulated to the weights. */
  flush(): void {
    for (const { bags } of [this.layer, this.verdict, this.hindsight]) bags.flush();
  }

  /** Takes one optimizer step along those gradients. */
  descend(learningRate: number): void {
    this.flush();
    this.weights.adamStep(learningRate);
  }

  cueOf(verdict: Sampled | undefined): Cue {
    return verdict ? this.verdictCues[verdict.index]! : NO_CUE;
  }

  /** The cue for forecasting the action that many turns later. */
  cueAhead(turns: number): Cue {
    return (this.forecastCues[turns] ??= [this.featurizer.named(`ahead ${turns}`)]);
  }
}
