/**
 * One step of the forward pass: from an instruction, the best path
 * to a live read or to the match. That is the path a backtracking
 * matcher would end up with, found without trying the others.
 */

import { conditionsBetween } from "./alphabet.js";
import { isLive, kindAhead, visit, type Automaton } from "./automaton.js";
import { branches, isOpen } from "./program.js";

/**
 * A cache of moves, in which a new one evicts the one in its slot.
 *
 * A cursor is an instruction and the kind of the character before it.
 * A move is the next cursor and the marks passed on the way there.
 */
export interface Moves {
  readonly automaton: Automaton;
  /** Pairs of a tag, for cursor and state, and its move. */
  readonly slots: Int32Array;
  generation: number;
}

/** The cursor after the match. No path goes on at instruction 0, which fails. */
export const FINISHED = 0;

/** A move keeps its marks in this many low bits. */
export const MARK_BITS = 2;

const SLOT_BITS = 12;

export function createMoves(automaton: Automaton): Moves {
  const slots = new Int32Array(2 << SLOT_BITS);
  return { automaton, slots, generation: automaton.generation };
}

export function cursorAt(instruction: number, kindBefore: number): number {
  return (instruction << 2) | kindBefore;
}

/** Drops the moves if their states have been numbered anew. */
export function refreshMoves(moves: Moves): void {
  const { generation } = moves.automaton;
  if (moves.generation !== generation) moves.slots.fill(0);
  moves.generation = generation;
}

export function moveFrom(moves: Moves, cursor: number, state: number): number {
  const { automaton, slots } = moves;
  // A larger program has room for fewer states, so this fits 31 bits.
  const tag = Math.imul(cursor, automaton.capacity) + state;
  const slot = (Math.imul(tag, 0x9e3779b1) >>> (32 - SLOT_BITS)) << 1;

  if (slots[slot] !== tag) {
    slots[slot] = tag;
    slots[slot + 1] = findMove(automaton, cursor, state);
  }
  return slots[slot + 1]!;
}

/** A depth-first search, in time linear in the program. */
function findMove(automaton: Automaton, cursor: number, state: number): number {
  const key = automaton.keys[state]!;
  const kind = kindAhead(key);
  const holding = conditionsBetween(cursor & 3, kind);
  const pending = [{ at: cursor >> 2, marks: 0 }];

  automaton.traversal++;
  for (let path = pending.pop(); path; path = pending.pop()) {
    const instruction = automaton.program.instructions[path.at]!;
    if (!visit(automaton, path.at)) continue;
    if (!isOpen(instruction, holding)) continue;

    let { marks } = path;
    if (instruction.op === "mark") marks |= instruction.marks;
    if (instruction.op === "match") return (FINISHED << MARK_BITS) | marks;
    if (instruction.op === "read" && isLive(key, path.at)) {
      return (cursorAt(instruction.next, kind) << MARK_BITS) | marks;
    }

    for (const at of branches(instruction).reverse()) {
      pending.push({ at, marks });
    }
  }
  throw new Error("a live instruction leads to no match");
}
