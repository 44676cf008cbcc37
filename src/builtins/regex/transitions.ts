/**
 * The transitions of the forward pass. Each is the highest-priority path from an instruction to a
 * live read or to the match. A backtracking matcher would end up on the same path, but only after
 * trying the ones that fail.
 */

import { conditionsBetween } from "./alphabet.js";
import { visit, type Automaton } from "./automaton.js";
import { canPass, epsilonTargets } from "./program.js";
import { kindAhead, liveReads } from "./state-key.js";

/**
 * A direct-mapped cache of forward transitions: a new entry evicts the one in its slot.
 *
 * A cursor packs an instruction with the kind of the preceding character. A transition packs the
 * next cursor with the capture marks that are passed on the way to it.
 */
export interface TransitionCache {
  readonly automaton: Automaton;
  /** Triples of a cursor, a state of the reverse DFA, and their transition. */
  readonly slots: Int32Array;
  readonly mask: number;
  generation: number;
}

/** The cursor after the match. The value is free because instruction 0 is always `fail`. */
export const FINISHED = 0;

/** The number of low bits in which a transition stores its marks. */
export const MARK_BITS = 2;

/** The cache grows with the program, from 48 kB to 1.5 MB. */
const MIN_SLOT_BITS = 12;
const MAX_SLOT_BITS = 17;

export function createTransitionCache(automaton: Automaton): TransitionCache {
  const wanted = Math.ceil(Math.log2(32 * automaton.program.instructions.length));
  const bits = Math.min(Math.max(wanted, MIN_SLOT_BITS), MAX_SLOT_BITS);

  return {
    automaton,
    slots: new Int32Array(3 << bits),
    mask: (1 << bits) - 1,
    generation: automaton.generation,
  };
}

export function cursorAt(instruction: number, kindBefore: number): number {
  return (instruction << 2) | kindBefore;
}

/** Empties the cache if the DFA has renumbered its states. */
export function dropStaleTransitions(cache: TransitionCache): void {
  const { generation } = cache.automaton;
  if (cache.generation !== generation) cache.slots.fill(0);
  cache.generation = generation;
}

export function forwardTransition(cache: TransitionCache, cursor: number, state: number): number {
  const { automaton, slots, mask } = cache;
  const slot = 3 * ((Math.imul(cursor, 157) + state) & mask);

  if (slots[slot] !== cursor || slots[slot + 1] !== state) {
    slots[slot] = cursor;
    slots[slot + 1] = state;
    slots[slot + 2] = findTransition(automaton, cursor, state);
  }
  return slots[slot + 2]!;
}

/** Finds a transition by depth-first search, in time linear in the size of the program. */
function findTransition(automaton: Automaton, cursor: number, state: number): number {
  const key = automaton.keys[state]!;
  const kind = kindAhead(key);
  const live = new Set(liveReads(key));
  const satisfied = conditionsBetween(cursor & 3, kind);
  const pending = [{ at: cursor >> 2, marks: 0 }];

  automaton.traversal++;
  for (let path = pending.pop(); path; path = pending.pop()) {
    const instruction = automaton.program.instructions[path.at]!;
    if (!visit(automaton, path.at)) continue;
    if (!canPass(instruction, satisfied)) continue;

    let { marks } = path;
    if (instruction.op === "mark") marks |= instruction.marks;
    if (instruction.op === "match") return (FINISHED << MARK_BITS) | marks;
    if (instruction.op === "read" && live.has(path.at)) {
      return (cursorAt(instruction.next, kind) << MARK_BITS) | marks;
    }

    for (const at of epsilonTargets(instruction).reverse()) {
      pending.push({ at, marks });
    }
  }
  throw new Error("a live instruction leads to no match");
}
