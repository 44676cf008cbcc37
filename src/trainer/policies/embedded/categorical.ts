/**
 * A categorical distribution: sampling from it, and its losses with their gradients by the logits.
 */

import type { UpdateSettings } from "../../../experiment/settings.js";

export interface Sampled {
  readonly index: number;
  /** The probability at the time of sampling, which is the denominator of PPO's ratio. */
  readonly probability: number;
}

/**
 * One instance is reused for many distributions, because allocating its arrays costs more than
 * using them.
 */
export class Categorical {
  count = 0;
  logits = new Float64Array(0);
  /** The gradient by the logits, accumulated over the losses since `normalize`. */
  logitGradient = new Float64Array(0);
  private probabilities = new Float64Array(0);
  /** The largest logit, and the sum of the exponentials of the logits less that. */
  private max = NaN;
  private sum = NaN;

  /**
   * Starts a new distribution. The caller fills in the returned logits, and then calls `normalize`.
   */
  begin(count: number): Float64Array {
    if (count > this.logits.length) {
      this.logits = new Float64Array(2 * count);
      this.logitGradient = new Float64Array(2 * count);
      this.probabilities = new Float64Array(2 * count);
    }
    this.count = count;
    return this.logits;
  }

  normalize(): this {
    const { count, logits, probabilities, logitGradient } = this;
    let max = -Infinity;
    let sum = 0;
    for (let at = 0; at < count; at++) if (logits[at]! > max) max = logits[at]!;
    for (let at = 0; at < count; at++) sum += probabilities[at] = Math.exp(logits[at]! - max);
    for (let at = 0; at < count; at++) {
      probabilities[at]! /= sum;
      logitGradient[at] = 0;
    }
    this.max = max;
    this.sum = sum;
    return this;
  }

  copyLogits(): number[] {
    const copy = [];
    for (let at = 0; at < this.count; at++) copy.push(this.logits[at]!);
    return copy;
  }

  /** Samples an index. Without `random`, it takes the likeliest. */
  sample(random: (() => number) | undefined): Sampled {
    const { count, probabilities } = this;
    let index = 0;
    if (random) {
      let remaining = random();
      while (index < count - 1 && (remaining -= probabilities[index]!) >= 0) index++;
    } else {
      for (let at = 1; at < count; at++) if (probabilities[at]! > probabilities[index]!) index = at;
    }
    return { index, probability: probabilities[index]! };
  }

  crossEntropy(index: number, weight: number): number {
    this.addCrossEntropyGradient(index, weight);
    return weight * (this.logSumExp - this.logits[index]!);
  }

  addCrossEntropyGradient(index: number, weight: number): void {
    const { count, probabilities, logitGradient } = this;
    for (let at = 0; at < count; at++) logitGradient[at]! += weight * probabilities[at]!;
    logitGradient[index]! -= weight;
  }

  /** PPO's clipped surrogate loss. Its gradient is 0 where the clip is active. */
  clippedLoss(
    { index, probability }: Sampled,
    advantage: number,
    settings: UpdateSettings,
  ): number {
    const ratio = this.probabilities[index]! / probability;
    const clippedRatio = Math.min(Math.max(ratio, 1 - settings.clipLow), 1 + settings.clipHigh);
    if (clippedRatio * advantage < ratio * advantage) return -clippedRatio * advantage;
    this.addCrossEntropyGradient(index, ratio * advantage);
    return -ratio * advantage;
  }

  /** The KL divergence from the uniform distribution, which is the untrained policy's. */
  klFromUniform(weight: number): number {
    const { count, probabilities, logits, logitGradient } = this;
    let mean = 0;
    for (let at = 0; at < count; at++) mean += probabilities[at]! * logits[at]!;
    for (let at = 0; at < count; at++) {
      logitGradient[at]! += weight * probabilities[at]! * (logits[at]! - mean);
    }
    return weight * (mean - this.logSumExp + Math.log(count));
  }

  private get logSumExp(): number {
    return this.max + Math.log(this.sum);
  }
}
