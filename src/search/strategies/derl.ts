/**
 * DERL's meta-optimizer. It first learns to imitate well-formed formulas, and then from each round
 * by GRPO: a formula's advantage is its score against the round's others, and each of its words is
 * pushed that way until its probability has moved as far as the clip allows.
 */

import * as tf from "@tensorflow/tfjs-core";
import { hashOf, Random } from "../../base/random.js";
import { advantagesOf, WARM_UP_FORMULAS, type Optimizer, type Rated } from "../optimizer.js";
import { Draft } from "../space/draft.js";
import { sampleFormulas } from "../space/sampling.js";
import type { Word } from "../space/words.js";
import { movesOf, positionOf, type Move } from "./features.js";
import { Network } from "./network.js";

const WARM_UP = { updates: 80, batch: 128, learningRate: 0.05 };
const GRPO = { updates: 8, learningRate: 0.01, clip: 0.3 };

export class DerlOptimizer implements Optimizer {
  private readonly network: Network;

  constructor(
    private readonly words: readonly Word[],
    seed: number,
  ) {
    const random = new Random(hashOf(seed, "warm-up"));
    this.network = new Network(positionOf(Draft.EMPTY, words), random);
    const formulas = sampleFormulas(words, WARM_UP_FORMULAS, random);
    const moves = formulas.flatMap((formula) => movesOf(formula, words));
    this.descend(WARM_UP, () => {
      const batch = Array.from({ length: WARM_UP.batch }, () => random.pick(moves));
      return tf.neg(tf.mean(this.logProbabilitiesOf(batch)));
    });
  }

  write(count: number, random: Random): (readonly Word[])[] {
    return Array.from({ length: count }, () => {
      for (let draft = Draft.EMPTY; ;) {
        const next = this.drawAfter(draft, random);
        if (next === draft) return draft.words;
        draft = next;
      }
    });
  }

  learn(round: readonly Rated[]): void {
    const ofFormulas = advantagesOf(round);
    if (!ofFormulas) return;

    const moves = round.flatMap(({ formula }, at) =>
      movesOf(formula, this.words).map((move) => ({ ...move, advantage: ofFormulas[at]! })),
    );
    const advantages = moves.map(({ advantage }) => advantage);
    const before = tf.tidy(() => this.logProbabilitiesOf(moves).dataSync());
    this.descend(GRPO, () => {
      const ratio = tf.exp(tf.sub(this.logProbabilitiesOf(moves), before));
      const held = tf.clipByValue(ratio, 1 - GRPO.clip, 1 + GRPO.clip);
      return tf.neg(tf.mean(tf.minimum(tf.mul(ratio, advantages), tf.mul(held, advantages))));
    });
  }

  private drawAfter(draft: Draft, random: Random): Draft {
    const position = positionOf(draft, this.words);
    const chances = tf.tidy(
      () => tf.exp(this.network.logProbabilities([position])).arraySync()[0]!,
    );
    let left = random.fraction() * chances.reduce((sum, chance) => sum + chance);
    const drawn = position.choices.find((choice, at) => (left -= chances[at]!) < 0 && choice);
    return drawn ?? position.choices.findLast(Boolean)!;
  }

  private logProbabilitiesOf(moves: readonly Move[]): tf.Tensor {
    const chosen = tf.oneHot(
      moves.map(({ choice }) => choice),
      this.words.length + 1,
    );
    return tf.sum(tf.mul(this.network.logProbabilities(moves), chosen), 1);
  }

  private descend(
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
