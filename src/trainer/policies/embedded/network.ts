/**
 * One shared hidden layer and the heads on it, with hand-written gradients.
 *
 * The layer is the softsign of the sum of the context's embeddings. A command's logit is the dot
 * product of its embedding with the layer plus a cue. The cue is an embedding of the verdict that
 * was given, or of how far ahead a forecast looks. The value is such a product too.
 *
 * The verdict heads are linear in the context, so fitting them does not change the actions.
 */

import { Categorical } from "./categorical.js";
import { UNITS, type Bag } from "./weights.js";

/** The dot product over the eight units. Unrolled, it takes half as long as a loop. */
function dot(a: Float64Array, b: Float64Array): number {
  const low = a[0]! * b[0]! + a[1]! * b[1]! + (a[2]! * b[2]! + a[3]! * b[3]!);
  return low + (a[4]! * b[4]! + a[5]! * b[5]! + (a[6]! * b[6]! + a[7]! * b[7]!));
}

/**
 * The hidden layer. Call `forward` for a context, then `distributionOf` and `backward` for each head, and
 * last `finish`.
 */
export class Layer {
  private readonly units = new Float64Array(UNITS);
  private readonly gradient = new Float64Array(UNITS);
  private readonly query = new Float64Array(UNITS);
  private readonly distribution = new Categorical();
  private context: readonly Bag[] = [];
  private options: readonly Bag[] = [];
  private cue: Bag | undefined;

  forward(context: readonly Bag[]): void {
    const { units, gradient } = this;
    const width = units.length;
    this.context = context;
    const sums = context.map((bag) => bag.sum());
    for (let at = 0; at < width; at++) {
      let total = 0;
      for (let bag = 0; bag < sums.length; bag++) total += sums[bag]![at]!;
      units[at] = total / (1 + Math.abs(total));
      gradient[at] = 0;
    }
  }

  distributionOf(options: readonly Bag[], cue: Bag | undefined): Categorical {
    const { units, query } = this;
    const width = units.length;
    this.options = options;
    this.cue = cue;
    const shift = cue?.sum();
    for (let at = 0; at < width; at++) query[at] = units[at]! + (shift ? shift[at]! : 0);

    const logits = this.distribution.begin(options.length);
    for (let at = 0; at < options.length; at++) logits[at] = dot(query, options[at]!.sum());
    return this.distribution.normalize();
  }

  /** Backpropagates the gradient of the last distribution to its options, its cue and the layer. */
  backward(): void {
    const { options, query, gradient } = this;
    const { logitGradient } = this.distribution;
    const width = query.length;
    const cueGradient = this.cue?.touch();
    for (let option = 0; option < options.length; option++) {
      const slope = logitGradient[option]!;
      const sum = options[option]!.sum();
      const optionGradient = options[option]!.touch();
      for (let at = 0; at < width; at++) {
        optionGradient[at]! += slope * query[at]!;
        gradient[at]! += slope * sum[at]!;
      }
      if (cueGradient) for (let at = 0; at < width; at++) cueGradient[at]! += slope * sum[at]!;
    }
  }

  /** Backpropagates the layer's accumulated gradient through the softsign to the context. */
  finish(): void {
    const { units, gradient } = this;
    const width = units.length;
    for (let at = 0; at < width; at++) {
      const rest = 1 - Math.abs(units[at]!);
      gradient[at]! *= rest * rest;
    }
    for (const bag of this.context) {
      const bagGradient = bag.touch();
      for (let at = 0; at < width; at++) bagGradient[at]! += gradient[at]!;
    }
  }
}

/** A head whose logits are some columns of the bags, summed. */
export class LinearHead {
  private readonly distribution = new Categorical();
  private bags: readonly Bag[] = [];

  constructor(private readonly columns: readonly number[]) {}

  distributionOf(bags: readonly Bag[]): Categorical {
    const { columns } = this;
    const logits = this.distribution.begin(columns.length);
    this.bags = bags;
    for (let at = 0; at < columns.length; at++) {
      logits[at] = 0;
      for (const bag of bags) logits[at]! += bag.sum()[columns[at]!]!;
    }
    return this.distribution.normalize();
  }

  backward(): void {
    const { columns, distribution } = this;
    for (const bag of this.bags) {
      const gradient = bag.touch();
      for (let at = 0; at < columns.length; at++) {
        gradient[columns[at]!]! += distribution.logitGradient[at]!;
      }
    }
  }
}
