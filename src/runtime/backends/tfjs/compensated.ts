/**
 * Compensated summation: each f32 sum carries its rounding error in a second f32. The pair holds
 * about 48 bits and is rounded to 24 only at the end, so the order of the terms rarely matters.
 */

import type { Tensor, Tf } from "./library.js";

export type Compensated = [sum: Tensor, error: Tensor];

export function exactly(tf: Tf, x: Tensor): Compensated {
  return [x, tf.zerosLike(x)];
}

/** Knuth's two-sum, which finds the error of an addition exactly, whichever term is larger. */
export function plus(tf: Tf, [a, aError]: Compensated, [b, bError]: Compensated): Compensated {
  const sum = tf.add(a, b);
  const bInSum = tf.sub(sum, a);
  const dropped = tf.add(tf.sub(a, tf.sub(sum, bInSum)), tf.sub(b, bInSum));
  return [sum, tf.add(tf.add(aError, bError), dropped)];
}

/** The error of an infinite sum is NaN, and is left out. */
export function rounded(tf: Tf, [sum, error]: Compensated): Tensor {
  return tf.where(tf.isFinite(error), tf.add(sum, error), sum);
}
