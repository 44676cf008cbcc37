/** Races a back end against torch, and holds both to the bandwidth of the device's memory. */

import { agentBatch, agentRecipe, EPISODES, GROUP_SIZE } from "../agent.js";
import { randomLogits, VOCABULARY } from "../logits.js";
import { COPYING, expectAgreement, race, timerOf, timersOf } from "../measure.js";
import { withPeers } from "../python.js";
import type { Contestant } from "./contestant.js";
import { bandwidthOf, describeCard, OWN_COPY, printRates, type Venue } from "./rates.js";

export const PEERS = "bench/gpu_peers.py";

/** The rows that differ. A cache goes by address, so repeating them spares no reading. */
export const TILE_ROWS = 32;

export const FULL = { rows: 4096, episodes: EPISODES, rounds: 5, runs: 11 };
const SMALL = { rows: TILE_ROWS, episodes: EPISODES / 16, rounds: 3, runs: 3 };

type Sizes = typeof FULL;

export async function speed(contestant: Contestant, askedRows?: number): Promise<void> {
  const card = describeCard();
  const { isSoftware, mostBytes } = contestant;
  const isShared = card.name === null ? isSoftware : contestant.runsOn(card.name);
  console.log(`\ntorch ${card.torch} runs on ${card.name ?? "the CPU, for want of CUDA"}.`);

  const sizes = isSoftware ? SMALL : FULL;
  const mostRows = Math.min(askedRows ?? sizes.rows, mostBytes / (4 * VOCABULARY));
  const rows = TILE_ROWS * Math.max(Math.floor(mostRows / TILE_ROWS), 1);
  const medians = await raceLogits(contestant, { ...sizes, rows });
  const bytes = 4 * rows * VOCABULARY;
  const venue: Venue = {
    isSoftware,
    isShared,
    bandwidth: bandwidthOf(isShared ? card : undefined, medians, bytes),
  };
  const title = `logits: entropy and top two of ${rows} × ${VOCABULARY}, already on the device`;
  printRates(title, medians, bytes, venue);
  await raceAgent(contestant, sizes, venue);
}

async function raceLogits(contestant: Contestant, { rows, rounds, runs }: Sizes) {
  const tile = randomLogits(TILE_ROWS);
  const held = await contestant.holdLogits(tile, rows);
  const ours = {
    rewardc: timerOf(held.score),
    ...(held.kernel && { "rewardc, the kernel alone": held.kernel }),
    [OWN_COPY]: timerOf(held.copy),
  };
  try {
    for (const timer of Object.values(ours)) await timer(2);
    const results = (await held.score()).flatMap((column) => Array.from(column));
    return await withPeers(
      "logits",
      { tile },
      [rows, VOCABULARY],
      async (peers) => {
        await expectAgreement(peers, results);
        await peers.time(COPYING, 1);
        return race({ ...ours, ...timersOf(peers) }, rounds, runs);
      },
      PEERS,
    );
  } finally {
    held.dispose();
  }
}

async function raceAgent(contestant: Contestant, sizes: Sizes, venue: Venue): Promise<void> {
  const { episodes, rounds, runs } = sizes;
  const recipe = await agentRecipe(contestant.options);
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
        return race({ rewardc: ours, ...timersOf(peers) }, rounds, runs);
      },
      PEERS,
    );
    const bytes = Object.values(columns).reduce((sum, { length }) => sum + 4 * length, 0);
    const title = `agent: ${episodes} episodes of 5 to 50 steps, from the host's columns and back`;
    printRates(title, medians, bytes, venue);
  } finally {
    batch.dispose();
  }
}
