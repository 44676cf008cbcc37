import { compile } from "rewardc";
import { Random } from "../test/support/random.js";
import { expectAgreement, printRace, race, timerOf, timersOf } from "./measure.js";
import { withPeers } from "./python.js";

const [ROWS, VOCABULARY] = [256, 151_936];

const RECIPE = `
  input logits: token logits
  reward certainty = -mean(entropy(logits) per episode)
  metric entropy = entropy(logits)
  metric top1 = top1(logits)
  metric top2 = top2(logits)`;

export async function logits(): Promise<void> {
  const values = new Float32Array(ROWS * VOCABULARY);
  const random = new Random(1);
  for (let at = 0; at < values.length; at++) values[at] = 3 * random.normal();

  const layout = { groups: [0, 8], tokens: random.many(9, (step) => (step * ROWS) / 8) };
  const before = process.memoryUsage.rss();
  const recipe = await compile(RECIPE);
  const batch = recipe.batch({ ...layout, vocabulary: VOCABULARY });
  (batch.columns.logits as Float32Array).set(values);
  const ours = timerOf(() => recipe.score(batch));
  await ours(20);
  const extra = process.memoryUsage.rss() - before - values.byteLength;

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
    printRace(`logits: entropy and top two of ${ROWS} × ${VOCABULARY}`, await race(timers, 5, 7));
  });
  const share = ((100 * extra) / values.byteLength).toFixed(1);
  console.log(
    `Compiling and scoring, threads included, took ${share}% more resident memory than the logits.`,
  );
  batch.dispose();
  chunked.dispose();
}
