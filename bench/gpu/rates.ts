/** Turns times into bytes per second, and compares them with the device's memory bandwidth. */

import { execFileSync } from "node:child_process";
import { COPYING, printTable, READING } from "../measure.js";
import { findPython } from "../python.js";

export const OWN_COPY = `${COPYING}, without torch`;

/** The output of `gpu_card.py`. `name` is null on the CPU. */
export interface Card {
  readonly torch: string;
  readonly triton: string | null;
  readonly name: string | null;
  readonly rated: number | null;
}

export function describeCard(): Card {
  const described = execFileSync(findPython(), ["bench/gpu_card.py"], { encoding: "utf8" });
  return JSON.parse(described) as Card;
}

interface Bandwidth {
  readonly bytesPerSecond: number;
  readonly origin: string;
}

export interface Platform {
  readonly isSoftware: boolean;
  /** Whether torch and the back end run on the same device. */
  readonly isShared: boolean;
  readonly bandwidth: Bandwidth;
}

type Medians = ReadonlyMap<string, number>;

/** A copy both reads and writes its bytes. */
function rateOf(name: string, medians: Medians, bytes: number): number {
  return ((name.startsWith(COPYING) ? 2 : 1) * bytes * 1000) / medians.get(name)!;
}

/** `card` is passed only if torch runs on the same device as rewardc. */
export function bandwidthOf(card: Card | undefined, medians: Medians, bytes: number): Bandwidth {
  if (card?.rated) {
    return { bytesPerSecond: card.rated, origin: "by the card's memory clock and bus width" };
  }
  const probes = card
    ? [OWN_COPY, COPYING, READING].filter((name) => medians.has(name))
    : [OWN_COPY];
  return {
    bytesPerSecond: Math.max(...probes.map((name) => rateOf(name, medians, bytes))),
    origin: "by the fastest measured copy or reading",
  };
}

export function printRates(
  title: string,
  medians: Medians,
  bytes: number,
  platform: Platform,
): void {
  const { isSoftware, isShared, bandwidth } = platform;
  const gigabytes = (rate: number): string => (rate / 1e9).toFixed(2);
  const rows = [...medians].map(([name, time]) => {
    const rate = rateOf(name, medians, bytes);
    const share = `${((100 * rate) / bandwidth.bytesPerSecond).toFixed(1)}%`;
    const ratio = (time / medians.get("rewardc")!).toFixed(2);
    const isComparable = isShared || name.startsWith("rewardc") || name === OWN_COPY;
    return [name, time.toFixed(3), gigabytes(rate), ...(isComparable ? [share, ratio] : ["", ""])];
  });
  printTable(title, ["", "ms", "GB/s", "of bandwidth", "× rewardc"], rows);

  console.log(
    `\nThe bandwidth is ${gigabytes(bandwidth.bytesPerSecond)} GB/s, ${bandwidth.origin}.`,
  );
  if (!isShared) console.log("torch runs on another device, so its times do not compare.");
  if (isSoftware) console.log("These are not GPU figures: the back end runs on the CPU.");
}
