/**
 * DERL's meta-optimizer, as a small network. It is first warmed up by supervised learning on
 * samples of the space's prior. It then learns from each round by GRPO: a candidate's advantage is
 * its standardized score, and each of its tokens gets PPO's clipped loss.
 */

import * as tf from "@tensorflow/tfjs-core";
import { hashOf, Random } from "../../base/random.js";
import { draftsOf, sampleMany, type Draft, type Space, type Tokens } from "../space/space.js";
import { Network, type DecodingState, type DecodingStep } from "./network.js";
import { advantagesOf, WARM_UP_SAMPLES, type Optimizer, type Rating } from "./optimizer.js";

const WARM_UP = { updates: 80, batch: 128, learningRate: 0.05 };
const GRPO = { updates: 8, learningRate: 0.01, clip: 0.3 };

export class DerlOptimizer implements Optimizer {
  private readonly network: Network;

  constructor(
    private readonly space: Space,
    seed: number,
  ) {
    const random = new Random(hashOf(seed, "warm-up"));
    this.network = new Network(this.stateOf(space.empty), random);
    const steps = sampleMany(space, WARM_UP_SAMPLES, random).flatMap((tokens) =>
      this.stepsOf(tokens),
    );
    this.minimize(WARM_UP, () => {
      const batch = Array.from({ length: WARM_UP.batch }, () => random.pick(steps));
      return tf.neg(tf.mean(this.network.logProbabilities(batch)));
    });
  }

  write(count: number, random: Random): Tokens[] {
    return Array.from({ length: count }, () => {
      for (let draft = this.space.empty; ;) {
        const [odds] = tf.tidy(() => this.network.odds([this.stateOf(draft)]).arraySync());
        const token = this.space.vocabulary[random.weighted(odds!)];
        if (token === undefined) return draft.tokens;
        draft = draft.with(token)!;
      }
    });
  }

  learn(round: readonly Rating[]): void {
    const candidateAdvantages = advantagesOf(round);
    if (!candidateAdvantages) return;

    const steps = round.flatMap(({ tokens }, at) =>
      this.stepsOf(tokens).map((step) => ({ ...step, advantage: candidateAdvantages[at]! })),
    );
    const advantages = steps.map(({ advantage }) => advantage);
    const oldLogProbabilities = tf.tidy(() => this.network.logProbabilities(steps).dataSync());
    this.minimize(GRPO, () => {
      const ratio = tf.exp(tf.sub(this.network.logProbabilities(steps), oldLogProbabilities));
      const clipped = tf.clipByValue(ratio, 1 - GRPO.clip, 1 + GRPO.clip);
      return tf.neg(tf.mean(tf.minimum(tf.mul(ratio, advantages), tf.mul(clipped, advantages))));
    });
  }

  private stateOf(draft: Draft): DecodingState {
    const allowed = this.space.vocabulary.map((token) => draft.with(token) !== undefined);
    return { features: draft.features(), choices: [...allowed, draft.canEnd] };
  }

  /** The decoding steps that write a candidate: one for each token, and one to end it. */
  private stepsOf(tokens: Tokens): DecodingStep[] {
    const { vocabulary } = this.space;
    return draftsOf(this.space, tokens)!.map((draft, at) => ({
      ...this.stateOf(draft),
      choice: at < tokens.length ? vocabulary.indexOf(tokens[at]!) : vocabulary.length,
    }));
  }

  private minimize(
    { updates, learningRate }: { readonly updates: number; readonly learningRate: number },
    loss: () => tf.Tensor,
  ): void {
    const adam = tf.train.adam(learningRate);
    for (let update = 0; update < updates; update++) {
      adam.minimize(loss as () => tf.Scalar, false, this.network.variables);
    }
    adam.dispose();
  }
}
