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
  END_STATE,
  forgetStates,
  isFull,
  stateOf,
  type Automaton,
} from "./automaton.js";
import type { StateKey } from "./state-key.js";

export interface Trail {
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
interface Head {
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
export function layTrail(automaton: Automaton, text: string, first: number): Trail | undefined {
  const last = text.length;
  const fits = last < sharedEntries.length;
  const entries = fits ? sharedEntries : new Uint16Array(last + 1);

  const trail: Trail = { automaton, text, entries, last, checkpoints: [] };
  return lay(trail, first, END_STATE) ? trail : undefined;
}

/** Makes the entries of the next segment valid. `position` is its start, just after `last`. */
export function extendTrail(trail: Trail, position: number): void {
  const { last, key } = trail.checkpoints.pop()!;
  forgetStates(trail.automaton);
  trail.last = last;
  lay(trail, position, stateOf(trail.automaton, key));
}

/** Fills the entries from `last` down to `first`. Returns whether a match starts among them. */
function lay(trail: Trail, first: number, lastState: number): boolean {
  const head = { at: trail.last, state: lastState, flags: 0 };

  while (head.at >= first) {
    stepWhileKnown(trail, head, first);
    step(trail, head);
  }
  return (head.flags & 1) === 1;
}

/** The hot loop: a fast `step` for Latin-1 and cached transitions. It stops before `first`. */
function stepWhileKnown(trail: Trail, head: Head, first: number): void {
  const { automaton, text, entries } = trail;
  const { transitions, rowBits } = automaton;
  const { latin } = automaton.alphabet;
  let { at, state, flags } = head;

  for (; at > first; at--) {
    const unit = text.charCodeAt(at - 1);
    if (unit > 0xff) break;
    const entry = transitions[(state << rowBits) | latin[unit]!]!;
    if (entry === 0) break;

    entries[at] = (state << 1) | (entry & 1);
    flags |= entry;
    state = entry >> 1;
  }

  head.at = at;
  head.state = state;
  head.flags = flags;
}

/** Fills one entry, and moves back by one code point. */
function step(trail: Trail, head: Head): void {
  const { automaton, text, entries } = trail;
  const { alphabet, transitions, rowBits } = automaton;
  const { at } = head;

  const before = at > 1 && isPairAt(text, at - 2) ? at - 2 : at - 1;
  const symbol = at > 0 ? symbolOf(alphabet, text.codePointAt(before)!) : NO_SYMBOL;

  let entry = transitions[(head.state << rowBits) | symbol]!;
  if (entry === 0) {
    if (isFull(automaton)) makeRoom(trail, head);
    entry = addTransition(automaton, head.state, symbol);
  }

  entries[at] = (head.state << 1) | (entry & 1);
  if (before < at - 1) entries[at - 1] = 0;

  head.at = before;
  head.state = entry >> 1;
  head.flags |= entry;
}

/** Clears the DFA's cache, and begins a new segment at the scan's position. */
function makeRoom(trail: Trail, head: Head): void {
  const { automaton, entries, last } = trail;
  const key = automaton.keys[head.state]!;

  if (head.at < last) {
    const lastKey = automaton.keys[entries[last]! >> 1]!;
    trail.checkpoints.push({ last, key: lastKey });
    trail.last = head.at;
  }
  forgetStates(automaton);
  head.state = stateOf(automaton, key);
}
