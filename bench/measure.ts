/** Timing and reporting for the benchmarks. A peer is another implementation of the same work. */

import { setTimeout as sleep } from "node:timers/promises";
import { renderTable } from "../src/report/table.js";
import type { Peers } from "./python.js";

export const READING = "only reading";
export const COPYING = "only copying";

/** Runs something a number of times, and gives the milliseconds of each run. */
export type Timer = (runs: number) => Promise<number[]>;

export function timerOf(work: () => unknown): Timer {
  return async (runs) => {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await work();
      times.push(performance.now() - start);
    }
    return times;
  };
}

export function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;
}

/**
 * Returns each implementation's median time. They are interleaved, so that a slow spell of the
 * machine affects all alike. A pause before each lets the previous one's threads stop spinning.
 */
export async function interleave(
  timers: Record<string, Timer>,
  rounds: number,
  runs: number,
): Promise<Map<string, number>> {
  const times = new Map(Object.keys(timers).map((name) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, timer] of Object.entries(timers)) {
      await sleep(150);
      times.get(name)!.push(...(await timer(runs)));
    }
  }
  return new Map([...times].map(([name, all]) => [name, median(all)]));
}

export function timersOf(peers: Peers): Record<string, Timer> {
  return Object.fromEntries(peers.names.map((name) => [name, (runs) => peers.time(name, runs)]));
}

/** Stops the benchmark unless every peer gives our numbers. This also warms up the peers. */
export async function expectAgreement(peers: Peers, ours: readonly number[]): Promise<void> {
  for (const name of peers.names.filter((peer) => peer !== READING && peer !== COPYING)) {
    const theirs = await peers.result(name);
    const agrees = (value: number, at: number): boolean =>
      Math.abs(value - theirs[at]!) <= 1e-5 + 1e-4 * Math.abs(value);
    const at = ours.findIndex((value, index) => !agrees(value, index));
    if (at >= 0 || theirs.length !== ours.length) {
      throw new Error(`${name} gives ${theirs[at]} at ${at}, and rewardc ${ours[at]}.`);
    }
  }
}

export function printTable(title: string, columns: readonly string[], rows: string[][]): void {
  const heads = columns.map(
    (text, at) => ({ title: text, align: at === 0 ? "left" : "right" }) as const,
  );
  console.log(`\n${title}\n\n${renderTable(heads, [rows]).trimEnd()}`);
}

export function printComparison(title: string, medians: ReadonlyMap<string, number>): void {
  const [ours, reading] = [medians.get("rewardc")!, medians.get(READING)!];
  const rows = [...medians].map(([name, time]) => [
    name,
    time.toFixed(2),
    (time / ours).toFixed(2),
    (time / reading).toFixed(1),
  ]);
  printTable(title, ["", "ms", "× rewardc", "× reading"], rows);
  const peers = [...medians].filter(([name]) => !name.startsWith("rewardc") && name !== READING);
  const best = Math.min(...peers.map(([, time]) => time));
  console.log(`\nrewardc is ${(best / ours).toFixed(2)} times as fast as the fastest peer.`);
}
