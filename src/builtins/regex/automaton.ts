/**
 * A lazy DFA that reads a text backwards.
 *
 * Its state at a position is the set of `read` instructions that are live there: those that accept
 * the next character and lead on to a match. Each state and transition is built on first use, by
 * one traversal of the program. The cache of states takes at most about `budget` bytes.
 */

import {
  buildAlphabet,
  conditionsBetween,
  EDGE,
  includes,
  kindOf,
  type Alphabet,
} from "./alphabet.js";
import { canPass, epsilonTargets, type Program } from "./program.js";
import { encodeKey, kindAhead, liveReads, type StateKey } from "./state-key.js";

export interface Automaton {
  readonly program: Program;
  readonly alphabet: Alphabet;
  /** For each instruction, the instructions that lead to it. */
  readonly predecessors: readonly (readonly number[])[];

  /** A row of `transitions` has `1 << rowBits` entries. */
  readonly rowBits: number;
  /**
   * The transition table, indexed by state and symbol. An entry is twice the next state, plus one
   * if a match starts just after the symbol. Zero means that the entry is not built yet.
   */
  transitions: Uint16Array;

  /** The key of each state. State 0 is unused, and state 1 is the end of the text. */
  keys: StateKey[];
  readonly states: Map<StateKey, number>;
  readonly budget: number;
  /** The bytes that the states take. */
  usedBytes: number;
  /** Incremented whenever the cache is cleared, which invalidates all state numbers. */
  generation: number;

  /** For each instruction, the number of the last traversal that reached it. */
  readonly visits: Float64Array;
  traversal: number;
}

export const END_STATE = 1;
const END_KEY = encodeKey(EDGE, []);

/** Twice the highest state, plus one, must fit in 16 bits. */
const MAX_STATES = 32_000;
const MIN_STATES = 4;

/** The bytes that a state takes in addition to its row and its key. */
const STATE_OVERHEAD = 64;

export function buildAutomaton(program: Program, budget: number): Automaton {
  const alphabet = buildAlphabet(program);
  const size = program.instructions.length;
  const rowBits = Math.ceil(Math.log2(alphabet.representatives.length));

  const automaton: Automaton = {
    program,
    alphabet,
    predecessors: findPredecessors(program),
    rowBits,
    transitions: new Uint16Array(MIN_STATES << rowBits),
    keys: [],
    states: new Map(),
    budget,
    usedBytes: 0,
    generation: 0,
    visits: new Float64Array(size),
    traversal: 0,
  };
  clearStates(automaton);
  return automaton;
}

export function isFull({ keys, usedBytes, budget }: Automaton): boolean {
  if (keys.length < MIN_STATES) return false;
  return keys.length >= MAX_STATES || usedBytes >= budget;
}

export function clearStates(automaton: Automaton): void {
  automaton.transitions.fill(0);
  automaton.keys = [""];
  automaton.states.clear();
  automaton.usedBytes = 0;
  automaton.generation++;
  stateOf(automaton, END_KEY);
}

/** The number of the state with this key. The state is added if it is new. */
export function stateOf(automaton: Automaton, key: StateKey): number {
  const { keys, states, transitions, rowBits } = automaton;
  const known = states.get(key);
  if (known !== undefined) return known;

  const state = keys.push(key) - 1;
  states.set(key, state);
  automaton.usedBytes += (2 << rowBits) + 2 * key.length + STATE_OVERHEAD;

  if (state << rowBits === transitions.length) {
    automaton.transitions = new Uint16Array(2 * transitions.length);
    automaton.transitions.set(transitions);
  }
  return state;
}

/**
 * Builds and returns an entry of `transitions`. It walks the program backwards from the match
 * instruction and the live reads, as far as the reads that precede them.
 */
export function addTransition(automaton: Automaton, state: number, symbol: number): number {
  const { instructions, start, match } = automaton.program;
  const key = automaton.keys[state]!;
  const codePoint = automaton.alphabet.representatives[symbol]!;
  const kind = kindOf(codePoint);
  const satisfied = conditionsBetween(kind, kindAhead(key));

  const pending = liveReads(key);
  if (match >= 0) pending.push(match);
  const reads: number[] = [];
  let startsMatch = 0;

  automaton.traversal++;
  while (pending.length > 0) {
    const live = pending.pop()!;
    if (live === start) startsMatch = 1;

    for (const predecessor of automaton.predecessors[live]!) {
      if (!visit(automaton, predecessor)) continue;
      const instruction = instructions[predecessor]!;

      if (instruction.op === "read") {
        if (includes(instruction.ranges, codePoint)) reads.push(predecessor);
      } else if (canPass(instruction, satisfied)) {
        pending.push(predecessor);
      }
    }
  }

  const next = stateOf(automaton, encodeKey(kind, reads));
  const entry = (next << 1) | startsMatch;
  automaton.transitions[(state << automaton.rowBits) | symbol] = entry;
  return entry;
}

/**
 * Marks an instruction as visited. Returns false if the current traversal has already reached it.
 */
export function visit(automaton: Automaton, instruction: number): boolean {
  const { visits, traversal } = automaton;
  if (visits[instruction] === traversal) return false;
  visits[instruction] = traversal;
  return true;
}

function findPredecessors({ instructions }: Program): number[][] {
  const predecessors = instructions.map((): number[] => []);
  instructions.forEach((instruction, predecessor) => {
    const targets = instruction.op === "read" ? [instruction.next] : epsilonTargets(instruction);
    for (const target of targets) predecessors[target]!.push(predecessor);
  });
  return predecessors;
}
