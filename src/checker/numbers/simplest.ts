/** Numbers that a person can read, for witnesses and for the places at which a range is cut. */

import { intersect, isPoint, only, type Range } from "./range.js";
import { Rational } from "./rational.js";

export function holds(range: Range, value: number): boolean {
  if (value > range.low.value && value < range.high.value) return true;
  if (!Number.isFinite(value) || value < range.low.value || value > range.high.value) return false;
  return intersect(range, only(Rational.of(value))) !== undefined;
}

/** The number with the fewest digits from `low` to `high`, and of those the nearest to zero. */
export function roundest(low: number, high: number): number {
  if (low <= 0 && high >= 0) return 0;
  if (high < 0) return -roundest(-high, -low);
  const leading = Math.floor(Math.log10(Math.min(high, 10 * Math.max(low, 0.1))));
  for (let place = leading; place > Math.log10(low) - 16; place--) {
    const found = Number(`${Math.ceil(low / Number(`1e${place}`) - 1e-9)}e${place}`);
    if (found >= low && found <= high) return found;
  }
  return low;
}

/** A round number well inside a range. Where that has no end, it lies a few times as far out. */
export function middle({ low: { value: low }, high: { value: high } }: Range): number {
  if (low < 0 && high > 0) return 0;
  const isFar = (near: number, far: number): boolean => far > 64 * (near + 1);
  if (low >= 0 && isFar(low, high)) return roundest(2 * low + 1, 8 * low + 1);
  if (high <= 0 && isFar(-high, -low)) return -roundest(1 - 2 * high, 1 - 8 * high);
  const centre = low / 2 + high / 2;
  const margin = (high - low) / 8;
  const round = roundest(centre - margin, centre + margin);
  return Number(centre.toPrecision(1)) === centre ? centre : round;
}

/** An end of a range, or a round number near it where the end itself is left out. */
export function edge(range: Range, side: "low" | "high"): number {
  const { value } = range[side];
  if (isPoint(range) || holds(range, value)) return value;
  const inner = middle(range);
  if (!Number.isFinite(value)) return inner + Math.sign(value) * (9 * Math.abs(inner) || 1);
  const [near, far] = [value + (inner - value) / 50, value + (inner - value) / 4];
  return roundest(Math.min(near, far), Math.max(near, far));
}

/** `wanted` if the range holds it, and otherwise the edge on its side. */
export function nearest(range: Range, wanted: number): number {
  if (holds(range, wanted)) return wanted;
  return edge(range, wanted <= range.low.value ? "low" : "high");
}
