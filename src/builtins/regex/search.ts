/**
 * Finds all matches of a pattern in time linear in the text.
 *
 * A forward-only matcher cannot know that a match has ended until all higher-priority paths have
 * failed. It must then reread that stretch, which makes a pattern like `a*b|a` quadratic. So a
 * backward pass first records which paths succeed from each position. The forward pass follows the
 * best of them and never backtracks.
 *
 * The matches are the same as RE2's (leftmost-first).
 */

import { kindOf } from "./alphabet.js";
import { buildAutomaton, type Automaton } from "./automaton.js";
import {
  createMoves,
  cursorAt,
  FINISHED,
  MARK_BITS,
  moveFrom,
  refreshMoves,
  type Moves,
} from "./moves.js";
import { buildOpening } from "./opening.js";
import { compileProgram, GROUP_END, GROUP_START } from "./program.js";
import { extendTrail, layTrail, type Trail } from "./trail.js";

export interface Searcher {
  readonly automaton: Automaton;
  readonly moves: Moves;
  readonly opening: RegExp | undefined;
}

/** A search in progress, and its latest match. Only one search can run at a time. */
export interface Search {
  readonly trail: Trail;
  readonly moves: Moves;
  start: number;
  end: number;
  /**
   * The first capture group, or the whole match if the pattern has no group. The range is empty if
   * the group did not take part.
   */
  groupStart: number;
  groupEnd: number;
}

/** `budget` is the number of bytes that the DFA may take. */
export function buildSearcher(source: string, budget: number): Searcher {
  const program = compileProgram(source);
  const automaton = buildAutomaton(program, budget);

  return {
    automaton,
    moves: createMoves(automaton),
    opening: buildOpening(program),
  };
}

/** Begins a search. Returns undefined if the text has no match, not even an empty one. */
export function beginSearch(searcher: Searcher, text: string): Search | undefined {
  const { automaton, moves, opening } = searcher;
  const first = opening ? text.search(opening) : 0;
  if (first < 0) return undefined;

  const trail = layTrail(automaton, text, first);
  if (!trail) return undefined;

  refreshMoves(moves);
  return { trail, moves, start: first, end: first, groupStart: 0, groupEnd: 0 };
}

/** Advances to the next non-empty match. Returns false if there is none. */
export function nextMatch(search: Search): boolean {
  const { trail } = search;
  const { entries } = trail;
  const { length } = trail.text;

  for (let at = search.end; at < length; at++) {
    if (at > trail.last) reach(search, at);
    if ((entries[at]! & 1) === 0) continue;

    follow(search, at);
    if (search.end > at) return true;
  }
  return false;
}

/** Follows the match that begins at `start` to its end. */
function follow(search: Search, start: number): void {
  const { trail, moves } = search;
  const { automaton, text, entries } = trail;

  const before = start > 0 ? text.charCodeAt(start - 1) : -1;
  let cursor = cursorAt(automaton.program.start, kindOf(before));
  let at = start;
  search.groupStart = search.groupEnd = start;

  for (; ; at++) {
    if (at > trail.last) reach(search, at);
    const state = entries[at]! >> 1;
    if (state === 0) continue;

    const move = moveFrom(moves, cursor, state);
    if (move & GROUP_START) search.groupStart = at;
    if (move & GROUP_END) search.groupEnd = at;

    cursor = move >> MARK_BITS;
    if (cursor === FINISHED) break;
  }

  search.start = start;
  search.end = at;
  if (!automaton.program.hasGroup) search.groupEnd = at;
}

function reach({ trail, moves }: Search, position: number): void {
  extendTrail(trail, position);
  refreshMoves(moves);
}
