/**
 * Segmented Hillis-Steele scans. Before the round of distance d, each element holds the sum of
 * itself and the d - 1 elements before it. The round adds rate ** d times the element d places
 * back.
 */

import { isConstant, type PlanNodeOf } from "../../../compiler/plan/nodes.js";
import { sizesOf } from "../../columns/shape.js";
import { exactly, plus, rounded, type Compensated } from "./compensated.js";
import type { DeviceShape } from "./device-shape.js";
import { upload, type Tensor, type Tf } from "./library.js";

/**
 * Rotates a column: each element takes the value `by` places after it, and the ends wrap around.
 */
export function shift(tf: Tf, x: Tensor, by: number): Tensor {
  const cut = by < 0 ? x.size + by : by;
  return tf.concat(tf.split(x, [cut, x.size - cut]).reverse());
}

export function scan(
  deviceShape: DeviceShape,
  value: PlanNodeOf<"scan">,
  x: Tensor,
  rate: Tensor,
): Tensor {
  const { tf, shape } = deviceShape;
  const { level, backward } = value;
  const lengths = sizesOf(shape.bounds("episode", level));
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);

  // `before` counts the earlier elements of the same episode, in the direction of the scan.
  const index = deviceShape.indexes(level, "episode");
  const before = backward
    ? tf.sub(deviceShape.align(tf.sub(upload(tf, lengths), 1), "episode", level), index)
    : index;

  const round = (sums: Compensated, distance: number): Compensated => {
    const earlier = sums.map((part) => shift(tf, part, backward ? distance : -distance));
    const carried = isConstant(value.operands[1]!, 1)
      ? earlier
      : discount(tf, earlier as Compensated, rate, distance);
    const isInEpisode = tf.lessEqual(distance, before);
    return plus(tf, sums, carried.map((part) => tf.where(isInEpisode, part, 0)) as Compensated);
  };

  let sums = exactly(tf, tf.clone(x));
  for (let distance = 1; distance < longest; distance *= 2) {
    const previous = sums;
    sums = tf.tidy(() => round(previous, distance));
    tf.dispose(previous);
  }
  return rounded(tf, sums);
}

/**
 * Multiplies by rate ** distance. That power may underflow or overflow, whereas a sequential scan
 * keeps an infinity infinite and 0 at 0. So those two are multiplied by |rate| instead. Beyond 1
 * the distance is even, so the power is never negative.
 */
function discount(tf: Tf, [sum, error]: Compensated, rate: Tensor, distance: number): Compensated {
  if (distance === 1) return [tf.mul(sum, rate), tf.mul(error, rate)];
  const magnitude = tf.abs(rate);
  const isScaled = tf.logicalAnd(tf.isFinite(sum), tf.notEqual(sum, 0));
  const factor = tf.where(isScaled, tf.pow(magnitude, distance), magnitude);
  return [tf.mul(sum, factor), tf.mul(error, factor)];
}
