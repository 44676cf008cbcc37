/**
 * One shared hidden layer and the heads on it, with hand-written gradients.
 *
 * The layer is the softsign of the sum of the context's embeddings. A command's logit is the dot
 * product of its embedding with the layer plus a cue. The cue is an embedding of the verdict that
 * was given, or of how far ahead a forecast looks. The value is such a product too.
 *
 * The verdict heads are linear in the context, so fitting them does not change the actions.
 */

import type { BagSums } from "./bag-sums.js";
import { Categorical } from "./categorical.js";
import {
  addScaled,
  gather,
  gatherScaled,
  multiply,
  scatter,
  scatterScaled,
  Selection,
  UNITS,
} from "./vectors.js";
import type { Bag } from "./vocabulary.js";

export type Cue = readonly [Bag] | readonly [];
export const NO_CUE: Cue = [];

/**
 * The hidden layer. Call `forward` for a context, then `distributionOf` and `backward` for each head, and
 * last `finish`.
 */
export class Layer {
  private readonly units = new Float64Array(UNITS);
  private readonly gradient = new Float64Array(UNITS);
  private readonly query = new Float64Array(UNITS);
  private readonly queryGradient = new Float64Array(UNITS);
  private readonly distribution = new Categorical();
  private readonly context = new Selection();
  private readonly options = new Selection();
  private readonly cue = new Selection();

  constructor(readonly bags: BagSums) {}

  forward(context: readonly Bag[]): void {
    const { bags, units, gradient } = this;
    bags.select(context, this.context);
    gather(bags.sums, this.context, UNITS, units, 0);
    for (let at = 0; at < UNITS; at++) {
      units[at]! /= 1 + Math.abs(units[at]!);
      gradient[at] = 0;
    }
  }

  distributionOf(options: readonly Bag[], cue: Cue): Categorical {
    const { bags, units, query, distribution } = this;
    bags.select(options, this.options);
    bags.select(cue, this.cue);
    for (let at = 0; at < UNITS; at++) query[at] = units[at]!;
    if (cue.length > 0) addScaled(query, 0, 1, bags.sums, this.cue.starts[0]!);
    multiply(bags.sums, this.options, query, distribution.begin(options.length));
    return distribution.normalize();
  }

  /** Backpropagates the gradient of the last distribution to its options, its cue and the layer. */
  backward(): void {
    const { bags, options, cue, query, queryGradient } = this;
    const { logitGradient } = this.distribution;
    scatterScaled(bags.touch(options), options, logitGradient, query);
    for (let at = 0; at < UNITS; at++) queryGradient[at] = 0;
    gatherScaled(bags.sums, options, logitGradient, queryGradient);
    scatter(bags.touch(cue), cue, UNITS, queryGradient, 0);
    addScaled(this.gradient, 0, 1, queryGradient, 0);
  }

  /** Backpropagates the layer's accumulated gradient through the softsign to the context. */
  finish(): void {
    const { bags, context, units, gradient } = this;
    for (let at = 0; at < UNITS; at++) {
      const rest = 1 - Math.abs(units[at]!);
      gradient[at]! *= rest * rest;
    }
    scatter(bags.touch(context), context, UNITS, gradient, 0);
  }
}

/** A head whose logits are some columns of the bags, summed. */
export class LinearHead {
  private readonly distribution = new Categorical();
  private readonly input = new Selection();

  constructor(readonly bags: BagSums) {}

  distributionOf(input: readonly Bag[]): Categorical {
    const { bags, distribution } = this;
    const { count } = bags.columns;
    bags.select(input, this.input);
    gather(bags.sums, this.input, count, distribution.begin(count), 0);
    return distribution.normalize();
  }

  backward(): void {
    const { bags, input, distribution } = this;
    scatter(bags.touch(input), input, distribution.count, distribution.logitGradient, 0);
  }
}
