/** A choice among a few things: drawing one, and the losses on it with their slopes by the logits. */

import type { UpdateSettings } from "../../policy.js";

export interface Drawn {
  readonly index: number;
  /** When it was drawn. */
  readonly probability: number;
}

/** One object serves choice after choice, because making its arrays takes longer than using them. */
export class Choice {
  count = 0;
  logits = new Float64Array(0);
  /** The derivative by each logit of the losses so far. */
  slopes = new Float64Array(0);
  private probabilities = new Float64Array(0);
  private logOfSum = 0.5;

  /** Gives the logits to fill in, before `normalize`. */
  begin(count: number): Float64Array {
    if (count > this.logits.length) {
      this.logits = new Float64Array(2 * count);
      this.slopes = new Float64Array(2 * count);
      this.probabilities = new Float64Array(2 * count);
    }
    this.count = count;
    return this.logits;
  }

  normalize(): this {
    const { count, logits, probabilities, slopes } = this;
    let top = -Infinity;
    let sum = 0;
    for (let at = 0; at < count; at++) if (logits[at]! > top) top = logits[at]!;
    for (let at = 0; at < count; at++) sum += probabilities[at] = Math.exp(logits[at]! - top);
    for (let at = 0; at < count; at++) {
      probabilities[at]! /= sum;
      slopes[at] = 0;
    }
    this.logOfSum = top + Math.log(sum);
    return this;
  }

  /** Without chance, the likeliest. */
  draw(random: (() => number) | undefined): Drawn {
    const { count, probabilities } = this;
    let index = 0;
    if (random) {
      let left = random();
      while (index < count - 1 && (left -= probabilities[index]!) >= 0) index++;
    } else {
      for (let at = 1; at < count; at++) if (probabilities[at]! > probabilities[index]!) index = at;
    }
    return { index, probability: probabilities[index]! };
  }

  crossEntropy(index: number, weight: number): number {
    const { count, probabilities, slopes } = this;
    for (let at = 0; at < count; at++) slopes[at]! += weight * probabilities[at]!;
    slopes[index]! -= weight;
    return weight * (this.logOfSum - this.logits[index]!);
  }

  /** PPO's. Where the ratio has gone past its clip the way that pays, nothing pushes it further. */
  clipped({ index, probability }: Drawn, advantage: number, settings: UpdateSettings): number {
    const ratio = this.probabilities[index]! / probability;
    const held = Math.min(Math.max(ratio, 1 - settings.clipLow), 1 + settings.clipHigh);
    if (held * advantage < ratio * advantage) return -held * advantage;
    this.crossEntropy(index, ratio * advantage);
    return -ratio * advantage;
  }

  /** The KL divergence from equal chances, which are the untrained policy's. */
  divergence(weight: number): number {
    const { count, probabilities, logits, slopes } = this;
    let mean = 0;
    for (let at = 0; at < count; at++) mean += probabilities[at]! * logits[at]!;
    for (let at = 0; at < count; at++) {
      slopes[at]! += weight * probabilities[at]! * (logits[at]! - mean);
    }
    return weight * (mean - this.logOfSum + Math.log(count));
  }
}
