/**
 * The backward pass: runs the automaton over a text, and leaves
 * a trail of its states, two bytes for each code unit.
 *
 * When the automaton fills up, it forgets its states and a checkpoint
 * is kept. The trail beyond a checkpoint is laid again when it is
 * needed, so a text costs about two passes at worst.
 */

import { NO_SYMBOL, symbolOf } from "./alphabet.js";
import {
  addTransition,
  END_STATE,
  forgetStates,
  isFull,
  stateOf,
  type Automaton,
  type StateKey,
} from "./automaton.js";
import { isPairAt } from "./unicode.js";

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
  const { automaton, text, entries } = trail;
  const { alphabet, rowBits } = automaton;
  const { latin } = alphabet;

  let transitions = automaton.transitions;
  let state = lastState;
  let starts = 0;

  for (let at = trail.last; at >= first; at--) {
    const position = at;
    let symbol = NO_SYMBOL;

    if (at > 0) {
      const unit = text.charCodeAt(at - 1);
      if (unit < 256) {
        symbol = latin[unit]!;
      } else {
        if (at > 1 && isPairAt(text, at - 2)) entries[--at] = 0;
        symbol = symbolOf(alphabet, text.codePointAt(at - 1)!);
      }
    }

    let entry = transitions[(state << rowBits) | symbol]!;
    if (entry === 0) {
      if (isFull(automaton)) state = makeRoom(trail, position, state);
      entry = addTransition(automaton, state, symbol);
      transitions = automaton.transitions;
    }

    entries[position] = (state << 1) | (entry & 1);
    starts |= entry;
    state = entry >> 1;
  }
  return (starts & 1) === 1;
}

/** Begins a new stretch at `position`, and returns the new number of its state. */
function makeRoom(trail: Trail, position: number, state: number): number {
  const { automaton, entries, last } = trail;
  const key = automaton.keys[state]!;

  if (position < last) {
    const lastKey = automaton.keys[entries[last]! >> 1]!;
    trail.checkpoints.push({ last, key: lastKey });
    trail.last = position;
  }
  forgetStates(automaton);
  return stateOf(automaton, key);
}
