/**
 * One shared layer, and heads on it, with their gradients.
 *
 * The layer is the softsign of the context's sum. A command's logit is the product of its bag with
 * the layer plus a cue: the verdict that was given, or how far ahead a forecast looks. The value is
 * such a product too. Verdicts are linear in the context, so grounding them leaves the rest alone.
 */

import { Choice } from "./choices.js";
import { UNITS, type Bag } from "./weights.js";

/** Over the eight units. Written out, it takes half as long as a loop. */
function product(a: Float64Array, b: Float64Array): number {
  const low = a[0]! * b[0]! + a[1]! * b[1]! + (a[2]! * b[2]! + a[3]! * b[3]!);
  return low + (a[4]! * b[4]! + a[5]! * b[5]! + (a[6]! * b[6]! + a[7]! * b[7]!));
}

/** The layer for one context at a time, and one choice on it at a time. */
export class Layer {
  private readonly units = new Float64Array(UNITS);
  private readonly gradient = new Float64Array(UNITS);
  private readonly query = new Float64Array(UNITS);
  private readonly choice = new Choice();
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

  choose(options: readonly Bag[], cue: Bag | undefined): Choice {
    const { units, query } = this;
    const width = units.length;
    this.options = options;
    this.cue = cue;
    const shift = cue?.sum();
    for (let at = 0; at < width; at++) query[at] = units[at]! + (shift ? shift[at]! : 0);

    const logits = this.choice.begin(options.length);
    for (let at = 0; at < options.length; at++) logits[at] = product(query, options[at]!.sum());
    return this.choice.normalize();
  }

  /** Takes in the slopes of the last choice. */
  backward(): void {
    const { options, query, gradient } = this;
    const { slopes } = this.choice;
    const width = query.length;
    const ofCue = this.cue?.touch();
    for (let option = 0; option < options.length; option++) {
      const slope = slopes[option]!;
      const sum = options[option]!.sum();
      const ofOption = options[option]!.touch();
      for (let at = 0; at < width; at++) {
        ofOption[at]! += slope * query[at]!;
        gradient[at]! += slope * sum[at]!;
      }
      if (ofCue) for (let at = 0; at < width; at++) ofCue[at]! += slope * sum[at]!;
    }
  }

  /** After the last `backward`. */
  finish(): void {
    const { units, gradient } = this;
    const width = units.length;
    for (let at = 0; at < width; at++) {
      const rest = 1 - Math.abs(units[at]!);
      gradient[at]! *= rest * rest;
    }
    for (const bag of this.context) {
      const ofBag = bag.touch();
      for (let at = 0; at < width; at++) ofBag[at]! += gradient[at]!;
    }
  }
}

/** A choice whose logits are sums of some columns of the bags. */
export class LinearHead {
  private readonly choice = new Choice();
  private bags: readonly Bag[] = [];

  constructor(private readonly columns: readonly number[]) {}

  choose(bags: readonly Bag[]): Choice {
    const { columns } = this;
    const logits = this.choice.begin(columns.length);
    this.bags = bags;
    for (let at = 0; at < columns.length; at++) {
      logits[at] = 0;
      for (const bag of bags) logits[at]! += bag.sum()[columns[at]!]!;
    }
    return this.choice.normalize();
  }

  backward(): void {
    const { columns, choice } = this;
    for (const bag of this.bags) {
      const gradient = bag.touch();
      for (let at = 0; at < columns.length; at++) gradient[columns[at]!]! += choice.slopes[at]!;
    }
  }
}
