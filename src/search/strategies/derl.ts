/**
 * DERL's meta-optimizer, as a small network. It is first warmed up by supervised learning on random
 * well-formed formulas. It then learns from each round by GRPO: a formula's advantage is its
 * standardized score, and each of its tokens gets PPO's clipped loss.
 */

import * as tf from "@tensorflow/tfjs-core";
import { hashOf, Random } from "../../base/random.js";
import { advantagesOf, WARM_UP_FORMULAS, type Optimizer, type RatedFormula } from "../optimizer.js";
import { Draft } from "../space/draft.js";
import { sampleFormulas } from "../space/sampling.js";
import type { Token } from "../space/vocabulary.js";
import { stateOf, stepsOf, type DecodingStep } from "./features.js";
import { Network } from "./network.js";

const WARM_UP = { updates: 80, batch: 128, learningRate: 0.05 };
const GRPO = { updates: 8, learningRate: 0.01, clip: 0.3 };

export class DerlOptimizer implements Optimizer {
  private readonly network: Network;

  constructor(
    private readonly vocabulary: readonly Token[],
    seed: number,
  ) {
    const random = new Random(hashOf(seed, "warm-up"));
    this.network = new Network(stateOf(Draft.EMPTY, vocabulary), random);
    const formulas = sampleFormulas(vocabulary, WARM_UP_FORMULAS, random);
    const steps = formulas.flatMap((formula) => stepsOf(formula, vocabulary));
    this.minimize(WARM_UP, () => {
      const batch = Array.from({ length: WARM_UP.batch }, () => random.pick(steps));
      return tf.neg(tf.mean(this.logProbabilitiesOf(batch)));
    });
  }

  write(count: number, random: Random): (readonly Token[])[] {
    return Array.from({ length: count }, () => {
      for (let draft = Draft.EMPTY; ;) {
        const next = this.sampleNext(draft, random);
        if (next === draft) return draft.tokens;
        draft = next;
      }
    });
  }

  learn(round: readonly RatedFormula[]): void {
    const formulaAdvantages = advantagesOf(round);
    if (!formulaAdvantages) return;

    const steps = round.flatMap(({ formula }, at) =>
      stepsOf(formula, this.vocabulary).map((step) => ({
        ...step,
        advantage: formulaAdvantages[at]!,
      })),
    );
    const advantages = steps.map(({ advantage }) => advantage);
    const oldLogProbabilities = tf.tidy(() => this.logProbabilitiesOf(steps).dataSync());
    this.minimize(GRPO, () => {
      const ratio = tf.exp(tf.sub(this.logProbabilitiesOf(steps), oldLogProbabilities));
      const clipped = tf.clipByValue(ratio, 1 - GRPO.clip, 1 + GRPO.clip);
      return tf.neg(tf.mean(tf.minimum(tf.mul(ratio, advantages), tf.mul(clipped, advantages))));
    });
  }

  private sampleNext(draft: Draft, random: Random): Draft {
    const state = stateOf(draft, this.vocabulary);
    const probabilities = tf.tidy(
      () => tf.exp(this.network.logProbabilities([state])).arraySync()[0]!,
    );
    let remaining =
      random.fraction() * probabilities.reduce((sum, probability) => sum + probability);
    const sampled = state.choices.find(
      (choice, at) => (remaining -= probabilities[at]!) < 0 && choice,
    );
    return sampled ?? state.choices.findLast(Boolean)!;
  }

  private logProbabilitiesOf(steps: readonly DecodingStep[]): tf.Tensor {
    const chosen = tf.oneHot(
      steps.map(({ choice }) => choice),
      this.vocabulary.length + 1,
    );
    return tf.sum(tf.mul(this.network.logProbabilities(steps), chosen), 1);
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
