/** Benchmarks the summaries of logits against torch, and measures their memory. */

import { compile, type Batch } from "rewardc";
import { Random } from "../test/support/random.js";
import { expectAgreement, printComparison, interleave, timerOf, timersOf } from "./measure.js";
import { withPeers } from "./python.js";

export const VOCABULARY = 151_936;
const [ROWS, WARM_ROWS] = [256, 8];

export const RECIPE = `
  input logits: token logits
  reward certainty = -mean(entropy(logits) per episode)
  metric entropy = entropy(logits)
  metric top1 = top1(logits)
  metric top2 = top2(logits)`;

export function randomLogits(rows: number): Float32Array {
  const values = new Float32Array(rows * VOCABULARY);
  const random = new Random(1);
  for (let at = 0; at < values.length; at++) values[at] = 3 * random.normal();
  return values;
}

export async function logits(): Promise<void> {
  const values = randomLogits(ROWS);
  const layout = { tokens: Array.from({ length: 9 }, (_, step) => (step * ROWS) / 8) };
  const resident = process.memoryUsage.rss;
  const cold = resident();
  const recipe = await compile(RECIPE);
  const filled = (tokens: readonly number[]): Batch => {
    const batch = recipe.batch({ tokens, vocabulary: VOCABULARY });
    (batch.columns.logits as Float32Array).set(values.subarray(0, tokens.at(-1)! * VOCABULARY));
    return batch;
  };

  // A small batch starts the threads. The large one then takes over its memory.
  const small = filled([0, WARM_ROWS]);
  await timerOf(() => recipe.score(small))(300);
  small.dispose();
  const once = resident() - cold - 4 * WARM_ROWS * VOCABULARY;

  const batch = filled(layout.tokens);
  const ours = timerOf(() => recipe.score(batch));
  await ours(20);
  const extra = resident() - cold - once - values.byteLength;

  const chunked = recipe.batch(layout);
  const inChunks = timerOf(async () => {
    await chunked.addLogits("logits", 0, values, VOCABULARY);
    await recipe.score(chunked);
  });
  await inChunks(5);

  await withPeers("logits", { logits: values }, VOCABULARY, async (peers) => {
    const { metrics } = await recipe.score(batch);
    await expectAgreement(
      peers,
      Object.values(metrics).flatMap((column) => [...column]),
    );
    const timers = {
      rewardc: ours,
      "rewardc, copied in by addLogits": inChunks,
      ...timersOf(peers),
    };
    printComparison(
      `logits: entropy and top two of ${ROWS} × ${VOCABULARY}`,
      await interleave(timers, 5, 7),
    );
  });
  const share = (bytes: number): string => `${((100 * bytes) / values.byteLength).toFixed(1)}%`;
  console.log(`Resident memory beyond the logits: ${share(extra)} of them for the batch,`);
  console.log(`and ${share(once)} once for the compiler and the threads.`);
  batch.dispose();
  chunked.dispose();
}
