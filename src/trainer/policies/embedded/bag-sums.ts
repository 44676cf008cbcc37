/**
 * The network reads only the sums of bags. One bag is used many times between two updates, so its
 * sum is cached in a slot, where it also accumulates one gradient for all its rows.
 */

import { grown, UNITS, type Selection } from "./vectors.js";
import type { Bag } from "./vocabulary.js";
import type { Columns, Weights } from "./weights.js";

const INITIAL_SLOTS = 1024;
/** Slot 0 stays empty, so that it can stand for a bag that has no slot. */
const NO_SLOT = 0;

/** The sums of some columns, for the bags of one `Vocabulary` that were read since the last update. */
export class BagSums {
  /** Slot `n` starts at `n * UNITS` in both tables. `select` may replace them with longer ones. */
  sums = new Float64Array(INITIAL_SLOTS * UNITS);
  gradients = new Float64Array(INITIAL_SLOTS * UNITS);

  /** The slot of each bag. */
  private slots = new Int32Array(INITIAL_SLOTS);
  private slotCount = 1;
  /** By slot: the bag, and whether it has a gradient. */
  private bags = new Int32Array(INITIAL_SLOTS);
  private isTouched = new Uint8Array(INITIAL_SLOTS);
  /** The slots that have a gradient. Their order does not depend on what else was read. */
  private readonly touched: number[] = [];

  constructor(
    private readonly weights: Weights,
    readonly columns: Columns,
  ) {}

  /** Finds the sums of some bags. */
  select(bags: readonly Bag[], selection: Selection): void {
    const starts = selection.begin(bags.length);
    for (let at = 0; at < bags.length; at++) {
      const bag = bags[at]!;
      const slot = bag < this.slots.length ? this.slots[bag]! : NO_SLOT;
      starts[at] = (slot === NO_SLOT ? this.addUp(bag) : slot) * UNITS;
    }
  }

  /** Marks the selected bags as having a gradient, and returns the table to accumulate it in. */
  touch({ starts, count }: Selection): Float64Array {
    const { isTouched } = this;
    for (let at = 0; at < count; at++) {
      const slot = starts[at]! / UNITS;
      if (isTouched[slot]) continue;
      isTouched[slot] = 1;
      this.touched.push(slot);
    }
    return this.gradients;
  }

  /** Moves the bags' gradients to their rows, and forgets the sums, which an update will outdate. */
  flush(): void {
    const { weights, gradients, slots, slotCount, bags, columns } = this;
    for (const slot of this.touched.splice(0)) {
      weights.addGradient(bags[slot]!, columns, gradients, slot * UNITS);
    }
    gradients.fill(0, 0, slotCount * UNITS);
    this.isTouched.fill(0, 0, slotCount);
    for (let slot = 1; slot < slotCount; slot++) slots[bags[slot]!] = NO_SLOT;
    this.slotCount = 1;
  }

  private addUp(bag: Bag): number {
    const slot = this.slotCount++;
    if (bag >= this.slots.length) this.slots = grown(this.slots, bag);
    if (slot === this.isTouched.length) {
      this.bags = grown(this.bags, slot);
      this.isTouched = grown(this.isTouched, slot);
      this.sums = grown(this.sums, slot * UNITS);
      this.gradients = grown(this.gradients, slot * UNITS);
    }
    this.slots[bag] = slot;
    this.bags[slot] = bag;
    this.weights.addUp(bag, this.columns, this.sums, slot * UNITS);
    return slot;
  }
}
