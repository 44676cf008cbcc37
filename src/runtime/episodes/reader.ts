/** Reads the episodes of one variant into chunks, and holds them to one another. */

import { RewardError } from "../../base/diagnostic.js";
import type { JsonObject } from "../../base/json.js";
import { counted, quote } from "../../base/wording.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { nameOf } from "../../compiler/plan/describe.js";
import { traitsOf, type Cell } from "../../compiler/types/type.js";
import { refuseAt, type Locate, type Place } from "../columns/places.js";
import { MAX_ELEMENTS } from "../columns/shape.js";
import type { Scoring } from "../scoring/scoring.js";
import { sizeOf, type Chunk } from "./chunk.js";
import { fieldReaders, givenLookup, type FieldReader } from "./fields.js";
import type { Givens } from "./given.js";
import {
  BadRecord,
  EpisodeRecord,
  MAX_EPISODE_LENGTH,
  stepArraysOf,
  type Lookup,
} from "./record.js";
import type { Specialization } from "./specialization.js";

/** An episode, and where it belongs. */
export interface Entry {
  readonly fields: JsonObject;
  readonly index: number;
  readonly batch: number;
  readonly trainStep: number | undefined;
  readonly group: number;
}

export class EpisodeReader {
  private readonly readers: readonly (readonly [Node, FieldReader])[];
  private readonly stepArrays: readonly Lookup[];
  /** For each input of a group or a batch: the first episode of each unit, and its value's key. */
  private readonly agreed = new Map<Node, Map<number, readonly [episode: number, key: number]>>();
  /** For each `absent` node, the last episode whose grader has to be asked. */
  private readonly asked = new Map<Node, number>();
  /** For each field that only graders need, its first fault. It counts once one of them is asked. */
  private readonly deferred = new Map<Node, RewardError>();
  private elements = 0;

  constructor(
    private readonly variant: Specialization,
    private readonly scoring: Scoring,
    givens: Givens,
    private readonly locate: Locate,
  ) {
    const { program, settings } = scoring;
    // Whether a grader has to be asked decides what else is read, so that comes first.
    const nodes = variant.read.toSorted(
      (a, b) => Number(b.op === "absent") - Number(a.op === "absent"),
    );
    this.readers = [...fieldReaders(nodes, { program, params: settings.params, givens })];
    const given = variant.read.flatMap((node) =>
      node.op === "primitive" ? givenLookup(node, givens) : [],
    );
    this.stepArrays = stepArraysOf(program, given);
  }

  read(entry: Entry, chunk: Chunk): void {
    const record = new EpisodeRecord(entry.fields, this.stepArrays, this.variant.hasSteps);
    const tokens = this.readCounts(record, chunk);
    chunk.episodes.push(entry.index);

    const place = (): Place => this.locate(entry.index);
    for (const [node, read] of this.readers) {
      const cells = chunk.cells.get(node)!;
      const first = cells.length;
      try {
        read(record, cells, place);
        if (isFiner("episode", node.level)) this.expectAgreement(node, cells[first]!, entry);
      } catch (thrown) {
        this.excuse(node, thrown, entry);
        const count =
          node.level === "token" ? tokens : node.level === "step" ? record.stepCount : 1;
        while (cells.length < first + count) cells.push(traitsOf(node.type).empty);
      }
      if (node.op === "absent" && cells.includes(1, first)) this.asked.set(node, entry.index);
      for (let at = first; at < cells.length; at++) chunk.size += sizeOf(cells[at]!);
    }

    for (const [node, fault] of this.deferred) {
      if (this.variant.forGraders.get(node)!.absent.some((absent) => this.asked.has(absent))) {
        throw fault;
      }
    }
  }

  /** Rollouts that hold a graded field replay without what its grader would have been given. */
  private excuse(node: Node, thrown: unknown, { index }: Entry): void {
    const need = this.variant.forGraders.get(node);
    if (!need || !(thrown instanceof RewardError)) throw thrown;
    if (need.absent.some((absent) => this.asked.get(absent) === index)) throw thrown;
    if (need.byOtherEpisodes && !this.deferred.has(node)) this.deferred.set(node, thrown);
  }

  /** Notes how many steps and tokens an episode has, as far as they matter, and gives its tokens. */
  private readCounts(record: EpisodeRecord, chunk: Chunk): number {
    const { hasSteps, hasTokens } = this.variant;
    const steps = hasSteps ? record.stepCount : 0;
    chunk.stepCounts.push(steps);

    let tokens = 0;
    for (let step = 0; hasTokens && step < steps; step++) {
      const count = record.tokenCount(step);
      chunk.tokenCounts.push(count);
      tokens += count;
    }
    chunk.size += steps + tokens;
    this.elements += steps + tokens;
    if (Math.max(steps, tokens) > MAX_EPISODE_LENGTH) {
      const limit = counted(MAX_EPISODE_LENGTH, "step");
      throw new BadRecord(`an episode may have at most ${limit}, and as many tokens`);
    }
    if (this.elements > MAX_ELEMENTS) {
      throw new BadRecord(`one call scores at most ${counted(MAX_ELEMENTS, "step")} and tokens`);
    }
    return tokens;
  }

  private expectAgreement(node: Node, cell: Cell, entry: Entry): void {
    if (!this.agreed.has(node)) this.agreed.set(node, new Map());
    const units = this.agreed.get(node)!;
    const unit = node.level === "group" ? entry.group : entry.batch;
    const key =
      typeof cell === "number" ? cell + 0 : this.scoring.keys.numberOf(JSON.stringify(cell));
    if (!units.has(unit)) units.set(unit, [entry.index, key]);
    const [first, expected] = units.get(unit)!;
    if (Object.is(key, expected)) return;

    const name = quote(node.op === "absent" ? node.name : nameOf(node));
    refuseAt(
      this.locate(entry.index),
      "input",
      `${name} is not the same as in ${this.locate(first).name}`,
      {
        span: node.span,
        label: `it has one value for each ${node.level}`,
      },
    );
  }
}
