/**
 * A deterministic automaton that reads a text from its end.
 *
 * Its state at a position is the set of `read` instructions that
 * are live there: they accept the next character, and lead on
 * to a match. States and transitions are built when first needed,
 * each in time linear in the program, and fill at most `budget` bytes.
 */

import {
  buildAlphabet,
  conditionsBetween,
  EDGE,
  includes,
  kindOf,
  type Alphabet,
} from "./alphabet.js";
import { branches, isOpen, type Program } from "./program.js";

/**
 * A state spelled out, so that it can key a map and outlive the cache.
 * The first code unit is the kind of the next character.
 * The others hold one bit for each instruction.
 */
export type StateKey = string;

export interface Automaton {
  readonly program: Program;
  readonly alphabet: Alphabet;
  /** For each instruction, those that lead to it. */
  readonly sources: readonly (readonly number[])[];
  /** The state at the end of a text. */
  readonly endKey: StateKey;

  /** A row of `transitions` has `1 << rowBits` entries. */
  readonly rowBits: number;
  /**
   * By state and symbol: twice the next state, plus one if a match
   * starts just after the symbol. Zero until it is built.
   */
  transitions: Uint16Array;

  /** By state. State 0 is unused, and state 1 is the end. */
  keys: StateKey[];
  readonly states: Map<StateKey, number>;
  readonly capacity: number;
  /** Rises whenever states are numbered anew. */
  generation: number;

  /** For each instruction, the last traversal that reached it. */
  readonly visits: Float64Array;
  traversal: number;
}

export const END_STATE = 1;

/** Twice the highest state, plus one, must fit in 16 bits. */
const MOST_STATES = 32_000;
const FEWEST_STATES = 4;

/** The bytes that a state takes beyond its row and its key. */
const STATE_OVERHEAD = 64;

export function buildAutomaton(program: Program, budget: number): Automaton {
  const alphabet = buildAlphabet(program);
  const size = program.instructions.length;
  const rowBits = Math.ceil(Math.log2(alphabet.samples.length));

  const endKey = spell(EDGE, [], size);
  const stateBytes = (2 << rowBits) + 2 * endKey.length + STATE_OVERHEAD;
  const room = Math.floor(budget / stateBytes);

  const automaton: Automaton = {
    program,
    alphabet,
    sources: findSources(program),
    endKey,
    rowBits,
    transitions: new Uint16Array(FEWEST_STATES << rowBits),
    keys: [],
    states: new Map(),
    capacity: Math.min(Math.max(room, FEWEST_STATES), MOST_STATES),
    generation: 0,
    visits: new Float64Array(size),
    traversal: 0,
  };
  forgetStates(automaton);
  return automaton;
}

export function isFull({ keys, capacity }: Automaton): boolean {
  return keys.length >= capacity;
}

export function forgetStates(automaton: Automaton): void {
  automaton.transitions.fill(0);
  automaton.keys = [""];
  automaton.states.clear();
  automaton.generation++;
  stateOf(automaton, automaton.endKey);
}

export function stateOf(automaton: Automaton, key: StateKey): number {
  const { keys, states, transitions, rowBits } = automaton;
  const known = states.get(key);
  if (known !== undefined) return known;

  const state = keys.push(key) - 1;
  states.set(key, state);

  if (state << rowBits === transitions.length) {
    const rows = Math.min(2 * state, automaton.capacity);
    automaton.transitions = new Uint16Array(rows << rowBits);
    automaton.transitions.set(transitions);
  }
  return state;
}

/**
 * Builds and returns an entry of `transitions`. It follows the program
 * backwards from the match and the live reads, up to the reads before them.
 */
export function addTransition(automaton: Automaton, state: number, symbol: number): number {
  const { instructions, start, match } = automaton.program;
  const key = automaton.keys[state]!;
  const codePoint = automaton.alphabet.samples[symbol]!;
  const kind = kindOf(codePoint);
  const holding = conditionsBetween(kind, kindAhead(key));

  const pending = liveReads(key);
  if (match >= 0) pending.push(match);
  const reads: number[] = [];
  let startsMatch = 0;

  automaton.traversal++;
  while (pending.length > 0) {
    const live = pending.pop()!;
    if (live === start) startsMatch = 1;

    for (const source of automaton.sources[live]!) {
      if (!visit(automaton, source)) continue;
      const instruction = instructions[source]!;

      if (instruction.op === "read") {
        if (includes(instruction.ranges, codePoint)) reads.push(source);
      } else if (isOpen(instruction, holding)) {
        pending.push(source);
      }
    }
  }

  const next = stateOf(automaton, spell(kind, reads, instructions.length));
  const entry = (next << 1) | startsMatch;
  automaton.transitions[(state << automaton.rowBits) | symbol] = entry;
  return entry;
}

/** Whether the current traversal reaches this instruction for the first time. */
export function visit(automaton: Automaton, instruction: number): boolean {
  const { visits, traversal } = automaton;
  if (visits[instruction] === traversal) return false;
  visits[instruction] = traversal;
  return true;
}

export function kindAhead(key: StateKey): number {
  return key.charCodeAt(0);
}

export function isLive(key: StateKey, read: number): boolean {
  const bits = key.charCodeAt(1 + (read >> 4));
  return (bits & (1 << (read & 15))) !== 0;
}

function liveReads(key: StateKey): number[] {
  const reads: number[] = [];
  for (let at = 1; at < key.length; at++) {
    for (let bits = key.charCodeAt(at); bits; bits &= bits - 1) {
      const lowest = 31 - Math.clz32(bits & -bits);
      reads.push(16 * (at - 1) + lowest);
    }
  }
  return reads;
}

function spell(kind: number, reads: readonly number[], size: number): StateKey {
  const units = new Array<number>(2 + (size >> 4)).fill(0);
  units[0] = kind;
  for (const read of reads) {
    units[1 + (read >> 4)]! |= 1 << (read & 15);
  }
  return String.fromCharCode(...units);
}

function findSources({ instructions }: Program): number[][] {
  const sources = instructions.map((): number[] => []);
  instructions.forEach((instruction, source) => {
    const targets = instruction.op === "read" ? [instruction.next] : branches(instruction);
    for (const target of targets) sources[target]!.push(source);
  });
  return sources;
}
