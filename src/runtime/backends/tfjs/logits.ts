/**
 * Computes the summaries of rows of logits. Each op copies its input, so rows go through in chunks.
 */

import { SUMMARIES, type SummaryName } from "../../../builtins/logits.js";
import type { Tensor, Tf } from "./library.js";

/** 16 MiB of logits. A chunk is at least one row. */
export const CHUNK_LOGITS = 2 ** 22;
/**
 * Some back ends sum sequentially. Summing in blocks keeps a row's error near 1e-6 on those too.
 */
const BLOCK = 128;
/**
 * exp(gap) is 0 in f32 below this, so clamping the gap changes nothing except to avoid 0 * -inf.
 */
const LOWEST_GAP = -200;

/** `isValid` is false for a row whose summaries are NaN although its first logit is not. */
export type RowSummaries = Record<SummaryName | "isValid", Tensor>;

/**
 * `chunkAt` returns the rows `first <= row < first + count` as a new matrix. `rows` is at least 1.
 */
export function summarizeRows(
  tf: Tf,
  [rows, vocabulary]: readonly [number, number],
  chunkAt: (first: number, count: number) => Tensor,
): RowSummaries {
  const perChunk = Math.max(Math.floor(CHUNK_LOGITS / vocabulary), 1);
  return tf.tidy(() => {
    const chunks: RowSummaries[] = [];
    for (let first = 0; first < rows; first += perChunk) {
      chunks.push(tf.tidy(() => summarize(tf, chunkAt(first, Math.min(perChunk, rows - first)))));
    }
    const joined = [...SUMMARIES, "isValid" as const].map((part) => [
      part,
      tf.concat(chunks.map((chunk) => chunk[part])),
    ]);
    return Object.fromEntries(joined) as RowSummaries;
  });
}

/** A logit of NaN or +inf, or a row of -inf, makes some gap NaN, and with it all four summaries. */
function summarize(tf: Tf, logits: Tensor): RowSummaries {
  const [rows, vocabulary] = logits.shape as [number, number];
  const gaps = tf.sub(logits, tf.max(logits, 1, true));
  const weights = tf.exp(gaps);
  const moment = tf.tidy(() => sumRows(tf, tf.mul(weights, tf.maximum(gaps, LOWEST_GAP))));
  gaps.dispose();

  // The highest logits weigh exactly 1 and all others less, so `floor` tells them apart.
  const isTop = tf.floor(weights);
  const others = tf.sub(weights, isTop);
  const tops = tf.sum(isTop, 1);
  const sum = tf.add(tops, sumRows(tf, others));
  const second = tf.where(tf.less(1, tops), 1, tf.max(others, 1));

  const isSumNaN = tf.isNaN(sum);
  const isMissing = tf.isNaN(tf.reshape(tf.slice(logits, [0, 0], [rows, 1]), [rows]));
  return {
    entropy: tf.sub(tf.log(sum), tf.div(moment, sum)),
    top1: tf.div(1, sum),
    top2: tf.div(second, sum),
    choices: tf.where(isSumNaN, NaN, vocabulary),
    isValid: tf.logicalOr(isMissing, tf.logicalNot(isSumNaN)),
  };
}

function sumRows(tf: Tf, matrix: Tensor): Tensor {
  const [rows, width] = matrix.shape as [number, number];
  if (width <= BLOCK) return tf.sum(matrix, 1);
  const blocks = Math.ceil(width / BLOCK);
  const padding = blocks * BLOCK - width;
  return tf.tidy(() => {
    const whole =
      padding === 0
        ? matrix
        : tf.pad(
            matrix,
            [
              [0, 0],
              [0, padding],
            ],
            0,
          );
    return tf.sum(tf.sum(tf.reshape(whole, [rows, blocks, BLOCK]), 2), 1);
  });
}
