/**
 * A DFA state encoded as a string, so that it can be a `Map` key and outlive the state cache.
 *
 * The first code unit is the kind of the next character. The live reads follow as a sparse bit set:
 * pairs of a block's index and its 16 bits.
 */
export type StateKey = string;

export function encodeKey(kind: number, reads: readonly number[]): StateKey {
  const units = [kind];
  let block = -1;

  for (const read of reads.toSorted((a, b) => a - b)) {
    if (read >> 4 !== block) units.push((block = read >> 4), 0);
    units[units.length - 1]! |= 1 << (read & 15);
  }
  return String.fromCharCode(...units);
}

export function kindAhead(key: StateKey): number {
  return key.charCodeAt(0);
}

export function liveReads(key: StateKey): number[] {
  const reads: number[] = [];

  for (let at = 1; at < key.length; at += 2) {
    const block = key.charCodeAt(at);
    for (let bits = key.charCodeAt(at + 1); bits; bits &= bits - 1) {
      const lowest = 31 - Math.clz32(bits & -bits);
      reads.push((block << 4) | lowest);
    }
  }
  return reads;
}
