/**
 * The backward pass: runs the automaton over a text, and leaves
 * a trail of its states, two bytes for each code unit.
 *
 * When the automaton fills up, it forgets its states and a checkpoint
 * is kept. The trail beyond a checkpoint is laid again when it is
 * needed, so a text costs about two passes at worst.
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
   * By position: twice the state, plus one if a match starts there.
   * Zero in the middle of a surrogate pair.
   */
  readonly entries: Uint16Array;
  /** The last position whose entry is valid. */
  last: number;
  /** The stretches beyond `last`, the nearest on top. */
  readonly checkpoints: Checkpoint[];
}

/** The state at the last position of a stretch. */
interface Checkpoint {
  readonly last: number;
  readonly key: StateKey;
}

/** How far the automaton has come. */
interface Head {
  at: number;
  state: number;
  /** Odd once a match has been seen to start. */
  flags: number;
}

/** Short texts share one buffer, so only the latest trail is valid. */
const sharedEntries = new Uint16Array(1 << 21);

/** The trail from `first` to the end of the text, unless no match starts there. */
export function layTrail(automaton: Automaton, text: string, first: number): Trail | undefined {
  const last = text.length;
  const fits = last < sharedEntries.length;
  const entries = fits ? sharedEntries : new Uint16Array(last + 1);

  const trail: Trail = { automaton, text, entries, last, checkpoints: [] };
  return lay(trail, first, END_STATE) ? trail : undefined;
}

/** Makes the entries valid at `position`, which lies just beyond `last`. */
export function extendTrail(trail: Trail, position: number): void {
  const { last, key } = trail.checkpoints.pop()!;
  forgetStates(trail.automaton);
  trail.last = last;
  lay(trail, position, stateOf(trail.automaton, key));
}

/** Fills the entries from `last` down to `first`, and says whether a match starts. */
function lay(trail: Trail, first: number, lastState: number): boolean {
  const head = { at: trail.last, state: lastState, flags: 0 };

  while (head.at >= first) {
    stepWhileKnown(trail, head, first);
    step(trail, head);
  }
  return (head.flags & 1) === 1;
}

/** The hot loop: `step` for Latin-1 and known transitions, stopping short of `first`. */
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

/** Empties the automaton, and begins a new stretch at the head. */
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
