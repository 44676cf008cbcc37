/**
 * An embedding table with a row for each feature, and sparse Adam over the rows that a batch
 * touched.
 *
 * The network reads only sums of rows, called bags (as in PyTorch's `EmbeddingBag`). One bag is
 * used thousands of times between two updates, so it caches its sum and accumulates one gradient
 * for all its rows.
 */

import { hashOf, Random } from "../../../base/random.js";

/** The shared layer's units come first in a row, and then one weight for each linear output. */
export const UNITS = 8;
export const [VERDICT_COLUMNS, HINDSIGHT_COLUMNS] = [
  [UNITS, UNITS + 1, UNITS + 2],
  [UNITS + 3, UNITS + 4],
];
export const WIDTH = UNITS + 5;

const [BETA_1, BETA_2, EPSILON] = [0.9, 0.99, 1e-8];
const DIVERGED = "its weights have diverged; lower the learning rate, or scale the advantage down";
const INITIAL_SCALE = 0.5;

export interface Row {
  readonly values: Float64Array;
  readonly gradient: Float64Array;
  /** Adam's first and second moments. */
  readonly mean: Float64Array;
  readonly square: Float64Array;
  /** The number of updates that have touched the row, for Adam's bias correction. */
  updates: number;
}

const zeros = (): Float64Array => new Float64Array(WIDTH);

function addTo(total: Float64Array, values: Float64Array): void {
  for (let at = 0; at < total.length; at++) total[at]! += values[at]!;
}

export class Bag {
  private readonly total = zeros();
  private summedAt = -1;
  readonly gradient = zeros();
  isTouched = false;

  constructor(
    private readonly weights: Weights,
    readonly rows: readonly Row[],
  ) {}

  sum(): Float64Array {
    if (this.summedAt !== this.weights.version) this.addUp();
    return this.total;
  }

  /** Marks the bag for the next update, and returns the gradient to accumulate into. */
  touch(): Float64Array {
    if (!this.isTouched) this.weights.touched.push(this);
    this.isTouched = true;
    return this.gradient;
  }

  private addUp(): void {
    const { total } = this;
    for (let at = 0; at < total.length; at++) total[at] = 0;
    for (const { values } of this.rows) addTo(total, values);
    this.summedAt = this.weights.version;
  }
}

export class Weights {
  readonly rows = new Map<string, Row>();
  readonly touched: Bag[] = [];
  /** Goes up with each update, which invalidates the bags' cached sums. */
  version = 0;

  constructor(private readonly seed: number) {}

  /**
   * Context rows start at random. Output rows start at 0, so that the untrained policy is uniform.
   */
  bag(kind: "context" | "output", features: readonly string[]): Bag {
    const rows = features.map((feature) => {
      let row = this.rows.get(feature);
      if (row) return row;
      row = { values: zeros(), gradient: zeros(), mean: zeros(), square: zeros(), updates: 0 };
      const random = new Random(hashOf(this.seed, feature));
      for (let unit = 0; kind === "context" && unit < UNITS; unit++) {
        row.values[unit] = INITIAL_SCALE * (2 * random.fraction() - 1);
      }
      this.rows.set(feature, row);
      return row;
    });
    return new Bag(this, rows);
  }

  /** Moves the bags' gradients to their rows, and returns those rows. */
  collect(): Set<Row> {
    const rows = new Set<Row>();
    for (const bag of this.touched.splice(0)) {
      const { gradient } = bag;
      for (const row of bag.rows) {
        rows.add(row);
        addTo(row.gradient, gradient);
      }
      for (let at = 0; at < gradient.length; at++) gradient[at] = 0;
      bag.isTouched = false;
    }
    return rows;
  }

  /** Resets Adam's state, because the gradients of one objective say nothing of the next one's. */
  resetAdam(): void {
    for (const row of this.rows.values()) {
      row.mean.fill(0);
      row.square.fill(0);
      row.updates = 0;
    }
  }

  adamStep(learningRate: number): void {
    for (const row of this.collect()) {
      const { values, gradient, mean, square } = row;
      const updates = ++row.updates;
      const rate = (learningRate * Math.sqrt(1 - BETA_2 ** updates)) / (1 - BETA_1 ** updates);
      for (let at = 0; at < values.length; at++) {
        const slope = gradient[at]!;
        if (slope === 0 && square[at] === 0) continue;
        gradient[at] = 0;
        mean[at] = BETA_1 * mean[at]! + (1 - BETA_1) * slope;
        square[at] = BETA_2 * square[at]! + (1 - BETA_2) * slope * slope;
        values[at]! -= (rate * mean[at]!) / (Math.sqrt(square[at]!) + EPSILON);
        if (!Number.isFinite(values[at]! * values[at]! + square[at]!)) throw new Error(DIVERGED);
      }
    }
    this.version++;
  }
}
