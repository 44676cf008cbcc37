/**
 * The backward pass: runs the reverse DFA over a text, and records its state at every position.
 * That takes two bytes for each code unit.
 *
 * When the DFA's cache fills up, it is cleared, which invalidates the state numbers recorded so
 * far. A checkpoint is saved for that segment of the text, and the segment is scanned again when
 * the forward pass reaches it. So a text costs about two backward passes at worst.
 */

import { isPairAt } from "../text/unicode.js";
import { NO_SYMBOL, symbolOf } from "./alphabet.js";
import {
  addTransition,
  clearStates,
  END_STATE,
  isFull,
  stateOf,
  type Automaton,
} from "./automaton.js";
import type { StateKey } from "./state-key.js";

export interface ReverseStates {
  readonly automaton: Automaton;
  readonly text: string;
  /**
   * For each position: twice the state, plus one if a match starts there. The entry in the middle
   * of a surrogate pair is zero.
   */
  readonly entries: Uint16Array;
  /** The last position whose entry is valid. */
  last: number;
  /** A stack of the segments after `last`, with the nearest on top. */
  readonly checkpoints: Checkpoint[];
}

/** The DFA's state at the last position of a segment, from which the segment can be rescanned. */
interface Checkpoint {
  readonly last: number;
  readonly key: StateKey;
}

/** The current position and state of a backward scan. */
interface Scan {
  at: number;
  state: number;
  /** The low bit is set once the scan has passed the start of a match. */
  flags: number;
}

/** Short texts share one buffer, so only the result of the latest scan is valid. */
const sharedEntries = new Uint16Array(1 << 21);

/**
 * Scans from the end of the text back to `first`. Returns undefined if no match starts in that
 * range.
 */
export function scanBackward(
  automaton: Automaton,
  text: string,
  first: number,
): ReverseStates | undefined {
  const last = text.length;
  const fits = last < sharedEntries.length;
  const entries = fits ? sharedEntries : new Uint16Array(last + 1);

  const reverseStates: ReverseStates = { automaton, text, entries, last, checkpoints: [] };
  return scanSegment(reverseStates, first, END_STATE) ? reverseStates : undefined;
}

/** Makes the entries of the next segment valid. `position` is its start, just after `last`. */
export function rescanNextSegment(reverseStates: ReverseStates, position: number): void {
  const { last, key } = reverseStates.checkpoints.pop()!;
  clearStates(reverseStates.automaton);
  reverseStates.last = last;
  scanSegment(reverseStates, position, stateOf(reverseStates.automaton, key));
}

/** Fills the entries from `last` down to `first`. Returns whether a match starts among them. */
function scanSegment(reverseStates: ReverseStates, first: number, lastState: number): boolean {
  const scan = { at: reverseStates.last, state: lastState, flags: 0 };

  while (scan.at >= first) {
    stepWhileCached(reverseStates, scan, first);
    step(reverseStates, scan);
  }
  return (scan.flags & 1) === 1;
}

/** The hot loop: a fast `step` for Latin-1 and cached transitions. It stops before `first`. */
function stepWhileCached(reverseStates: ReverseStates, scan: Scan, first: number): void {
  const { automaton, text, entries } = reverseStates;
  const { transitions, rowBits } = automaton;
  const { latin } = automaton.alphabet;
  let { at, state, flags } = scan;

  for (; at > first; at--) {
    const unit = text.charCodeAt(at - 1);
    if (unit > 0xff) break;
    const entry = transitions[(state << rowBits) | latin[unit]!]!;
    if (entry === 0) break;

    entries[at] = (state << 1) | (entry & 1);
    flags |= entry;
    state = entry >> 1;
  }

  scan.at = at;
  scan.state = state;
  scan.flags = flags;
}

/** Fills one entry, and moves back by one code point. */
function step(reverseStates: ReverseStates, scan: Scan): void {
  const { automaton, text, entries } = reverseStates;
  const { alphabet, transitions, rowBits } = automaton;
  const { at } = scan;

  const before = at > 1 && isPairAt(text, at - 2) ? at - 2 : at - 1;
  const symbol = at > 0 ? symbolOf(alphabet, text.codePointAt(before)!) : NO_SYMBOL;

  let entry = transitions[(scan.state << rowBits) | symbol]!;
  if (entry === 0) {
    if (isFull(automaton)) startSegment(reverseStates, scan);
    entry = addTransition(automaton, scan.state, symbol);
  }

  entries[at] = (scan.state << 1) | (entry & 1);
  if (before < at - 1) entries[at - 1] = 0;

  scan.at = before;
  scan.state = entry >> 1;
  scan.flags |= entry;
}

/** Clears the DFA's cache, and begins a new segment at the scan's position. */
function startSegment(reverseStates: ReverseStates, scan: Scan): void {
  const { automaton, entries, last } = reverseStates;
  const key = automaton.keys[scan.state]!;

  if (scan.at < last) {
    const lastKey = automaton.keys[entries[last]! >> 1]!;
    reverseStates.checkpoints.push({ last, key: lastKey });
    reverseStates.last = scan.at;
  }
  clearStates(automaton);
  scan.state = stateOf(automaton, key);
}
