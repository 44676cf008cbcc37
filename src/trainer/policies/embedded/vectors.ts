/**
 * Kernels for vectors of the hidden layer's width, which lie at offsets in flat tables. The lanes are
 * written out, because V8 does not unroll loops.
 */

export const UNITS = 8;

/** Some vectors of a table: the first `count` entries of `starts` are their offsets. */
export class Selection {
  starts = new Int32Array(16);
  count = 0;

  /** Starts a new selection. The caller fills in the returned offsets. */
  begin(count: number): Int32Array {
    if (count > this.starts.length) this.starts = new Int32Array(2 * count);
    this.count = count;
    return this.starts;
  }
}

/** Writes the dot product of `query` with each selected vector to `products`. */
export function multiply(
  table: Float64Array,
  { starts, count }: Selection,
  query: Float64Array,
  products: Float64Array,
): void {
  for (let item = 0; item < count; item++) products[item] = dot(query, table, starts[item]!);
}

/** Adds each selected vector, times its entry in `scales`, to `total`. */
export function gatherScaled(
  table: Float64Array,
  { starts, count }: Selection,
  scales: Float64Array,
  total: Float64Array,
): void {
  for (let item = 0; item < count; item++) addScaled(total, 0, scales[item]!, table, starts[item]!);
}

/** Adds `vector` to each selected vector, times that one's entry in `scales`. */
export function scatterScaled(
  table: Float64Array,
  { starts, count }: Selection,
  scales: Float64Array,
  vector: Float64Array,
): void {
  for (let item = 0; item < count; item++) {
    addScaled(table, starts[item]!, scales[item]!, vector, 0);
  }
}

/** Writes the sum of the selected vectors, which have `width` numbers, to `total[to]`. */
export function gather(
  table: Float64Array,
  { starts, count }: Selection,
  width: number,
  total: Float64Array,
  to: number,
): void {
  for (let lane = 0; lane < width; lane++) total[to + lane] = 0;
  for (let item = 0; item < count; item++) add(total, to, table, starts[item]!, width);
}

/** Adds the `width` numbers at `source[from]` to each selected vector. */
export function scatter(
  table: Float64Array,
  { starts, count }: Selection,
  width: number,
  source: Float64Array,
  from: number,
): void {
  for (let item = 0; item < count; item++) add(table, starts[item]!, source, from, width);
}

function add(
  target: Float64Array,
  to: number,
  source: Float64Array,
  from: number,
  width: number,
): void {
  if (width === UNITS) addScaled(target, to, 1, source, from);
  else for (let lane = 0; lane < width; lane++) target[to + lane]! += source[from + lane]!;
}

function dot(a: Float64Array, b: Float64Array, at: number): number {
  const low = a[0]! * b[at]! + a[1]! * b[at + 1]! + (a[2]! * b[at + 2]! + a[3]! * b[at + 3]!);
  const high = a[4]! * b[at + 4]! + a[5]! * b[at + 5]! + (a[6]! * b[at + 6]! + a[7]! * b[at + 7]!);
  return low + high;
}

/** Adds `scale` times the vector at `source[from]` to the one at `target[to]`. */
export function addScaled(
  target: Float64Array,
  to: number,
  scale: number,
  source: Float64Array,
  from: number,
): void {
  target[to]! += scale * source[from]!;
  target[to + 1]! += scale * source[from + 1]!;
  target[to + 2]! += scale * source[from + 2]!;
  target[to + 3]! += scale * source[from + 3]!;
  target[to + 4]! += scale * source[from + 4]!;
  target[to + 5]! += scale * source[from + 5]!;
  target[to + 6]! += scale * source[from + 6]!;
  target[to + 7]! += scale * source[from + 7]!;
}

/** Returns a copy of an array that has twice the given length. The rest of it is zeros. */
export function grown<Numbers extends Float64Array | Int32Array | Uint8Array>(
  numbers: Numbers,
  length: number,
): Numbers {
  const copy = new (numbers.constructor as new (length: number) => Numbers)(2 * length);
  copy.set(numbers);
  return copy;
}
