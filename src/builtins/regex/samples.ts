/**
 * Generates short, readable texts that a pattern matches.
 *
 * Each sample is a shortest path through the pattern's program. A read costs more once a sample has
 * used it, so that the next sample takes another alternative.
 */

import { conditionsBetween, includes, kindOf } from "./alphabet.js";
import {
  compileProgram,
  epsilonTargets,
  GROUP_END,
  GROUP_START,
  type Program,
  type Ranges,
} from "./program.js";

/** A matching text, split around the part that `extract` returns. */
export type Sample = readonly [before: string, group: string, after: string];

interface Path {
  readonly at: number;
  readonly text: string;
  /** The kind of the last character, and the conditions that have been asserted after it. */
  readonly kind: number;
  readonly conditions: number;
  readonly groupStart: number;
  readonly groupEnd: number;
  readonly reads: Reads | undefined;
}

interface Reads {
  readonly at: number;
  readonly earlier: Reads | undefined;
}

const ROUNDS = 4;
const COST_OF_REUSE = 8;
const MAX_STATES = 20_000;
const MAX_CACHED = 256;

/** Characters to try before and after a match, in order to satisfy its assertions. */
const NEIGHBOURS = ["", " ", "\n", "x"];
const READABLE = [..."x1y2abcdefghijklmnopqrstuvwz34567890XYABCDEFGHIJKLMNOPQRSTUVWZ .,-!\né"];

const cache = new Map<string, Sample[]>();

/** Non-empty texts that match, shortest first. With `filled`, the first group is non-empty too. */
export function samplesOf(pattern: string, filled = false): Sample[] {
  const key = `${filled} ${pattern}`;
  if (!cache.has(key)) {
    if (cache.size >= MAX_CACHED) cache.clear();
    const program = compileProgram(pattern);
    const used = new Set<number>();
    const samples = new Map<string, Sample>();
    for (let round = 0; round < ROUNDS; round++) {
      const sample = cheapestMatch(program, filled && program.hasGroup, used, round);
      if (!sample) break;
      samples.set(sample.join(""), sample);
    }
    cache.set(key, [...samples.values()]);
  }
  return cache.get(key)!;
}

/**
 * Dijkstra's algorithm with a bucket queue. Adds the reads of the match that it finds to `used`.
 */
function cheapestMatch(
  { instructions, start, hasGroup }: Program,
  filled: boolean,
  used: Set<number>,
  round: number,
): Sample | undefined {
  const blank = { at: start, conditions: 0, groupStart: 0, groupEnd: 0, reads: undefined };
  const byCost: Path[][] = [NEIGHBOURS.map((text) => ({ ...blank, text, kind: kindOfText(text) }))];
  const seen = new Set<string>();

  for (let cost = 0; cost < byCost.length && seen.size < MAX_STATES; cost++) {
    for (const path of byCost[cost] ?? []) {
      const { at, text, kind, conditions, groupStart, groupEnd, reads } = path;
      const isFilled = groupEnd > groupStart;
      const state = [at, kind, conditions, !reads, isFilled, groupStart === text.length].join();
      if (seen.has(state)) continue;
      seen.add(state);

      const instruction = instructions[at]!;
      const fits = (next: string): boolean =>
        (conditions & ~conditionsBetween(kind, kindOfText(next))) === 0;

      if (instruction.op === "match" && reads && (isFilled || !filled)) {
        const neighbour = NEIGHBOURS.find(fits);
        if (neighbour === undefined) continue;
        for (let read: Reads | undefined = reads; read; read = read.earlier) used.add(read.at);
        const [from, to] = hasGroup ? [groupStart, groupEnd] : [0, text.length];
        return [text.slice(0, from), text.slice(from, to), text.slice(to) + neighbour];
      }
      if (instruction.op === "read") {
        const later = (byCost[cost + (used.has(at) ? COST_OF_REUSE : 1)] ??= []);
        for (const next of charactersIn(instruction.ranges, round).filter(fits)) {
          const read = { text: text + next, kind: kindOfText(next), reads: { at, earlier: reads } };
          later.push({ ...path, ...read, at: instruction.next, conditions: 0 });
        }
      }

      const marks = instruction.op === "mark" ? instruction.marks : 0;
      const passed = {
        conditions: conditions | (instruction.op === "assert" ? instruction.conditions : 0),
        groupStart: marks & GROUP_START ? text.length : groupStart,
        groupEnd: marks & GROUP_END ? text.length : groupEnd,
      };
      for (const at of epsilonTargets(instruction)) byCost[cost]!.push({ ...path, ...passed, at });
    }
  }
  return undefined;
}

/**
 * One character of each kind that the ranges contain. Each round picks different ones if it can.
 */
function charactersIn(ranges: Ranges, round: number): string[] {
  const readable = READABLE.filter((each) => includes(ranges, each.codePointAt(0)!));
  const ends = Array.from({ length: Math.min(ranges.length, 8) }, (_, at) => ranges[at]!);
  const choices = readable.length > 0 ? readable : ends.map((end) => String.fromCodePoint(end));
  return [...new Set(choices.map(kindOfText))].map((kind) => {
    const ofKind = choices.filter((each) => kindOfText(each) === kind);
    return ofKind[round % ofKind.length]!;
  });
}

function kindOfText(character: string): number {
  return kindOf(character.codePointAt(0) ?? -1);
}
