/**
 * Seeded random numbers. A run seeds a new stream for each step, so it has no generator state to
 * save.
 */

/** The FNV-1a hash, which turns words and numbers into a seed. */
export function hashOf(...parts: readonly (string | number)[]): number {
  const text = parts.join(" ");
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** The Mulberry32 generator. */
export class Random {
  constructor(private state: number) {}

  /** A uniform number in [0, 1). */
  fraction(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  /** A uniform integer from `low` to `high`, both included. */
  whole(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)]!;
  }

  /** An index, drawn with a probability in proportion to its weight. */
  weighted(weights: readonly number[]): number {
    let remaining = this.fraction() * weights.reduce((sum, weight) => sum + weight);
    const index = weights.findIndex((weight) => (remaining -= weight) < 0);
    return index < 0 ? weights.findLastIndex((weight) => weight > 0) : index;
  }

  /** A number from the standard normal distribution (Box-Muller). */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
  }

  /** A shuffled copy (Fisher-Yates). */
  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let at = result.length - 1; at > 0; at--) {
      const other = this.whole(0, at);
      [result[at], result[other]] = [result[other]!, result[at]!];
    }
    return result;
  }
}
