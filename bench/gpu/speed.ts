/** Benchmarks a back end against torch, and compares both with the device's memory bandwidth. */

import { agentBatch, agentRecipe, EPISODES, GROUP_SIZE } from "../agent.js";
import { randomLogits, VOCABULARY } from "../logits.js";
import { COPYING, expectAgreement, interleave, timerOf, timersOf } from "../measure.js";
import { withPeers } from "../python.js";
import type { GpuBackend } from "./backend.js";
import { bandwidthOf, describeCard, OWN_COPY, printRates, type Platform } from "./rates.js";

export const PEERS = "bench/gpu_peers.py";

/** The number of distinct rows. Caches work by address, so repeating these rows saves no reads. */
export const TILE_ROWS = 32;

export const FULL = { rows: 4096, episodes: EPISODES, rounds: 5, runs: 11 };
const SMALL = { rows: TILE_ROWS, episodes: EPISODES / 16, rounds: 3, runs: 3 };

type Sizes = typeof FULL;

export async function speed(gpuBackend: GpuBackend, requestedRows?: number): Promise<void> {
  const card = describeCard();
  const { isSoftware, maxBytes } = gpuBackend;
  const isShared = card.name === null ? isSoftware : gpuBackend.runsOn(card.name);
  console.log(`\ntorch ${card.torch} runs on ${card.name ?? "the CPU, for want of CUDA"}.`);

  const sizes = isSoftware ? SMALL : FULL;
  const maxRows = Math.min(requestedRows ?? sizes.rows, maxBytes / (4 * VOCABULARY));
  const rows = TILE_ROWS * Math.max(Math.floor(maxRows / TILE_ROWS), 1);
  const medians = await benchmarkLogits(gpuBackend, { ...sizes, rows });
  const bytes = 4 * rows * VOCABULARY;
  const platform: Platform = {
    isSoftware,
    isShared,
    bandwidth: bandwidthOf(isShared ? card : undefined, medians, bytes),
  };
  const title = `logits: entropy and top two of ${rows} × ${VOCABULARY}, already on the device`;
  printRates(title, medians, bytes, platform);
  await benchmarkAgent(gpuBackend, sizes, platform);
}

async function benchmarkLogits(gpuBackend: GpuBackend, { rows, rounds, runs }: Sizes) {
  const tile = randomLogits(TILE_ROWS);
  const deviceLogits = await gpuBackend.uploadLogits(tile, rows);
  const ours = {
    rewardc: timerOf(deviceLogits.score),
    ...(deviceLogits.kernel && { "rewardc, the kernel alone": deviceLogits.kernel }),
    [OWN_COPY]: timerOf(deviceLogits.copy),
  };
  try {
    for (const timer of Object.values(ours)) await timer(2);
    const results = (await deviceLogits.score()).flatMap((column) => Array.from(column));
    return await withPeers(
      "logits",
      { tile },
      [rows, VOCABULARY],
      async (peers) => {
        await expectAgreement(peers, results);
        await peers.time(COPYING, 1);
        return interleave({ ...ours, ...timersOf(peers) }, rounds, runs);
      },
      PEERS,
    );
  } finally {
    deviceLogits.dispose();
  }
}

async function benchmarkAgent(
  gpuBackend: GpuBackend,
  sizes: Sizes,
  platform: Platform,
): Promise<void> {
  const { episodes, rounds, runs } = sizes;
  const recipe = await agentRecipe(gpuBackend.options);
  const { batch, steps } = agentBatch(recipe, episodes);
  const columns = { ...(batch.columns as Record<string, Float64Array>) };
  try {
    const ours = timerOf(() => recipe.score(batch));
    await ours(runs);
    const { total, advantage } = await recipe.score(batch);
    const medians = await withPeers(
      "agent",
      { ...columns, steps },
      GROUP_SIZE,
      async (peers) => {
        await expectAgreement(peers, [...total, ...advantage]);
        return interleave({ rewardc: ours, ...timersOf(peers) }, rounds, runs);
      },
      PEERS,
    );
    const bytes = Object.values(columns).reduce((sum, { length }) => sum + 4 * length, 0);
    const title = `agent: ${episodes} episodes of 5 to 50 steps, from the host's columns and back`;
    printRates(title, medians, bytes, platform);
  } finally {
    batch.dispose();
  }
}
