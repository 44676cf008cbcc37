/**
 * Kernels for vectors of the hidden layer's width, which lie at offsets in flat tables. The lanes are
 * written out, because V8 does not unroll loops, and they then take twice as long.
 */

export const UNITS = 8;

/** Some vectors of a table: the first `count` entries of `starts` are their offsets. */
export interface Selection {
  starts: Int32Array;
  count: number;
}

/** Adds the `width` numbers at `source[from]` to those at `target[to]`. */
export function add(
  target: Float64Array,
  to: number,
  source: Float64Array,
  from: number,
  width: number,
): void {
  if (width === UNITS) addScaled(target, to, 1, source, from);
  else for (let at = 0; at < width; at++) target[to + at]! += source[from + at]!;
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

/** Adds the first `width` numbers of each selected vector to `total`. */
export function gather(
  table: Float64Array,
  { starts, count }: Selection,
  width: number,
  total: Float64Array,
): void {
  for (let item = 0; item < count; item++) add(total, 0, table, starts[item]!, width);
}

/** Adds the first `width` numbers of `vector` to each selected vector. */
export function scatter(
  table: Float64Array,
  { starts, count }: Selection,
  width: number,
  vector: Float64Array,
): void {
  for (let item = 0; item < count; item++) add(table, starts[item]!, vector, 0, width);
}

function dot(a: Float64Array, b: Float64Array, at: number): number {
  const low = a[0]! * b[at]! + a[1]! * b[at + 1]! + (a[2]! * b[at + 2]! + a[3]! * b[at + 3]!);
  const high = a[4]! * b[at + 4]! + a[5]! * b[at + 5]! + (a[6]! * b[at + 6]! + a[7]! * b[at + 7]!);
  return low + high;
}

function addScaled(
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
