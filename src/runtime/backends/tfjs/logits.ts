/** The summaries of rows of logits. Each op makes a copy of its chunk, so chunks are bounded. */

import { SUMMARIES, type SummaryName } from "../../../builtins/logits.js";
import type { Tensor, Tf } from "./library.js";

/** 16 MiB of logits. A chunk is at least one row. */
export const CHUNK_LOGITS = 2 ** 22;
/** Some back ends add one by one. Blocks keep the error of a row's sum near 1e-6 all the same. */
const BLOCK = 128;
/** Below this a weight is 0 in 32 bits, so raising a gap to it only keeps 0 * -inf away. */
const LOWEST_GAP = -200;

/** `isSound` fails where a row has no summaries though it does not start with NaN. */
export type RowSummaries = Record<SummaryName | "isSound", Tensor>;

/** `chunkAt` gives the rows `first <= row < first + count` as a new matrix. There is at least one. */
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
    const joined = [...SUMMARIES, "isSound" as const].map((part) => [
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

  // The highest logits weigh exactly 1, and all others less. So `floor` tells them apart.
  const isTop = tf.floor(weights);
  const others = tf.sub(weights, isTop);
  const tops = tf.sum(isTop, 1);
  const sum = tf.add(tops, sumRows(tf, others));
  const second = tf.where(tf.less(1, tops), 1, tf.max(others, 1));

  const isSpoilt = tf.isNaN(sum);
  const isMissing = tf.isNaN(tf.reshape(tf.slice(logits, [0, 0], [rows, 1]), [rows]));
  return {
    entropy: tf.sub(tf.log(sum), tf.div(moment, sum)),
    top1: tf.div(1, sum),
    top2: tf.div(second, sum),
    choices: tf.where(isSpoilt, NaN, vocabulary),
    isSound: tf.logicalOr(isMissing, tf.logicalNot(isSpoilt)),
  };
}

function sumRows(tf: Tf, matrix: Tensor): Tensor {
  const [rows, width] = matrix.shape as [number, number];
  if (width <= BLOCK) return tf.sum(matrix, 1);
  const blocks = Math.ceil(width / BLOCK);
  const lacking = blocks * BLOCK - width;
  return tf.tidy(() => {
    const whole =
      lacking === 0
        ? matrix
        : tf.pad(
            matrix,
            [
              [0, 0],
              [0, lacking],
            ],
            0,
          );
    return tf.sum(tf.sum(tf.reshape(whole, [rows, blocks, BLOCK]), 2), 1);
  });
}
