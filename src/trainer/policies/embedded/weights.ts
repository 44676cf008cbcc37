/** An embedding table with a row for each feature, and sparse Adam over the rows that a batch touched. */

import { hashOf, Random } from "../../../base/random.js";
import { gather, grown, scatter, Selection, UNITS } from "./vectors.js";
import type { Bag, Feature, Vocabulary } from "./vocabulary.js";

/** A range of a row's columns. */
export interface Columns {
  readonly first: number;
  readonly count: number;
}

/** The shared layer's units come first in a row, and then one weight for each linear output. */
export const LAYER_COLUMNS: Columns = { first: 0, count: UNITS };
export const VERDICT_COLUMNS: Columns = { first: UNITS, count: 3 };
export const HINDSIGHT_COLUMNS: Columns = { first: UNITS + 3, count: 2 };
export const WIDTH = UNITS + 5;

const BETA_1 = 0.9;
const BETA_2 = 0.99;
const EPSILON = 1e-8;
const DIVERGED = "its weights have diverged; lower the learning rate, or scale the advantage down";
const INITIAL_SCALE = 0.5;
const INITIAL_ROWS = 1024;

/** Adam's bias correction, by the number of a row's updates. */
const corrections: number[] = [];

function correctionAfter(updates: number): number {
  return (corrections[updates] ??= Math.sqrt(1 - BETA_2 ** updates) / (1 - BETA_1 ** updates));
}

export class Weights {
  /** The number of each feature's row. Row `n` starts at `n * WIDTH` in the four arrays below. */
  readonly rows = new Map<string, number>();
  values = new Float64Array(INITIAL_ROWS * WIDTH);
  gradient = new Float64Array(INITIAL_ROWS * WIDTH);
  /** Adam's first and second moments. */
  mean = new Float64Array(INITIAL_ROWS * WIDTH);
  square = new Float64Array(INITIAL_ROWS * WIDTH);
  /** For each row, the number of updates that have touched it. */
  readonly updates: number[] = [];

  private readonly touched: number[] = [];
  private readonly isTouched: boolean[] = [];
  /** A cache of `rows` by the features' ids. It holds each row's number plus 1, and else 0. */
  private rowsById = new Int32Array(INITIAL_ROWS);
  private readonly selection = new Selection();

  constructor(
    private readonly seed: number,
    private vocabulary: Vocabulary,
  ) {}

  /**
   * Finds a feature's row, or adds it. Context rows start at random. Output rows start at 0, so that
   * the untrained policy is uniform.
   */
  rowOf(feature: string, kind: Feature["kind"]): number {
    return this.rows.get(feature) ?? this.addRow(feature, kind);
  }

  /** Writes the sum of some columns of a bag's rows to `total[to]`. */
  addUp(bag: Bag, { first, count }: Columns, total: Float64Array, to: number): void {
    const rows = this.select(bag, first);
    gather(this.values, rows, count, total, to);
  }

  /** Adds the numbers at `slopes[from]` to the gradient of some columns of a bag's rows. */
  addGradient(bag: Bag, { first, count }: Columns, slopes: Float64Array, from: number): void {
    const rows = this.select(bag, first);
    scatter(this.gradient, rows, count, slopes, from);
    for (let at = 0; at < rows.count; at++) {
      const row = (rows.starts[at]! - first) / WIDTH;
      if (this.isTouched[row]) continue;
      this.isTouched[row] = true;
      this.touched.push(row);
    }
  }

  /** From here on, bags are those of another vocabulary. Each feature keeps its row. */
  switchTo(vocabulary: Vocabulary): void {
    this.vocabulary = vocabulary;
    this.rowsById.fill(0);
  }

  /** Resets Adam's state, because the gradients of one objective say nothing of the next one's. */
  resetAdam(): void {
    this.mean.fill(0);
    this.square.fill(0);
    this.updates.fill(0);
  }

  adamStep(learningRate: number): void {
    const { values, gradient, mean, square } = this;
    for (const row of this.touched.splice(0)) {
      this.isTouched[row] = false;
      const rate = learningRate * correctionAfter(++this.updates[row]!);
      for (let at = row * WIDTH, end = at + WIDTH; at < end; at++) {
        const slope = gradient[at]!;
        if (slope === 0 && square[at] === 0) continue;
        gradient[at] = 0;
        const first = (mean[at] = BETA_1 * mean[at]! + (1 - BETA_1) * slope);
        const second = (square[at] = BETA_2 * square[at]! + (1 - BETA_2) * slope * slope);
        const value = (values[at]! -= (rate * first) / (Math.sqrt(second) + EPSILON));
        if (!Number.isFinite(value * value + second)) throw new Error(DIVERGED);
      }
    }
  }

  /** Selects a bag's rows, from a column on. It may add rows, and so replace the four arrays. */
  private select(bag: Bag, column: number): Selection {
    const { members, bounds } = this.vocabulary;
    const first = bounds[bag]!;
    const count = bounds[bag + 1]! - first;
    const starts = this.selection.begin(count);
    for (let at = 0; at < count; at++) {
      const id = members[first + at]!;
      const cached = id < this.rowsById.length ? this.rowsById[id]! : 0;
      starts[at] = (cached > 0 ? cached - 1 : this.cacheRowOf(id)) * WIDTH + column;
    }
    return this.selection;
  }

  private cacheRowOf(id: number): number {
    const { name, kind } = this.vocabulary.features[id]!;
    const row = this.rowOf(name, kind);
    if (id >= this.rowsById.length) this.rowsById = grown(this.rowsById, id);
    this.rowsById[id] = row + 1;
    return row;
  }

  private addRow(feature: string, kind: Feature["kind"]): number {
    const row = this.rows.size;
    const start = row * WIDTH;
    if (start === this.values.length) {
      for (const name of ["values", "gradient", "mean", "square"] as const) {
        this[name] = grown(this[name], start);
      }
    }
    this.rows.set(feature, row);
    this.updates.push(0);
    this.isTouched.push(false);
    if (kind === "output") return row;

    const random = new Random(hashOf(this.seed, feature));
    for (let unit = 0; unit < UNITS; unit++) {
      this.values[start + unit] = INITIAL_SCALE * (2 * random.fraction() - 1);
    }
    return row;
  }
}
