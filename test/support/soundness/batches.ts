/** Random batches for a recipe, rich in corners and ties, and the edits that rules compare. */

import type { Direction, Level } from "../../../src/parser/syntax.js";
import type { Random } from "../random.js";
import type { Sizes } from "./assumptions.js";
import type { FuzzCase } from "./recipes.js";
import { fieldOf, randomValue, type Signal } from "./signals.js";

export type Fields = { readonly [name: string]: unknown };
export type Step = Fields & { readonly tokens?: readonly Fields[] };
export type Episode = Fields & { readonly steps: readonly Step[] };

/** A rule compares the first episode of `group` across two batches, or its first two in one. */
export interface Batch {
  readonly group: readonly Episode[];
  readonly others: readonly (readonly Episode[])[];
}

export const MAX_OTHER_GROUPS = 2;
const MAX_TRIES = 8;

/** Sizes where no `assume` sets a limit: mostly small, and sometimes enough to outweigh the goal. */
const UNLIMITED_SIZES = { episodes: [3, 3, 5], steps: [3, 3, 3, 5, 5, 12, 40], tokens: [2, 3, 6] };

export class BatchSampler {
  readonly hasSteps: boolean;
  readonly spansBatch: boolean;
  private readonly hasTokens: boolean;
  private readonly hasPeers: boolean;
  private readonly signals: readonly Signal[];

  /** @param givesAll Whether `$given` sets every primitive. Otherwise it sets only the goal. */
  constructor(
    private readonly random: Random,
    private readonly fuzzCase: FuzzCase,
    readonly givesAll: boolean,
  ) {
    const { source, module = "", signals, goal } = fuzzCase;
    const code = source + module;
    const hasSignalAt = (level: Level) => signals.some((signal) => signal.level === level);
    this.signals = signals.filter(
      (signal) => givesAll || signal.kind === "input" || signal === goal,
    );
    this.hasTokens =
      hasSignalAt("token") || /token\b|step\.tokens|token_total|_baseline\(/.test(code);
    this.hasSteps =
      this.hasTokens || hasSignalAt("step") || /(?<!train\.|reasoning\.|math\.)step/.test(code);
    this.spansBatch = /batch|whiten|gdpo|reinforce/.test(code);
    this.hasPeers = this.spansBatch || /group|grpo|rloo|anchored|relative|keep/.test(code);
  }

  draw(): Batch {
    const { random } = this;
    const shared = this.fields("batch");
    const others = this.spansBatch ? random.whole(0, MAX_OTHER_GROUPS) : 0;
    return { group: this.group(shared), others: random.many(others, () => this.group(shared)) };
  }

  /** Another episode that could stand in the group of this one. */
  peerOf(episode: Episode): Episode {
    return this.movedBeside(this.episode({}), episode);
  }

  /** The episode with the inputs of the group and the batch of `host`. */
  movedBeside(episode: Episode, host: Episode): Episode {
    const shared = this.signals.filter(({ level }) => level === "batch" || level === "group");
    return {
      ...episode,
      ...Object.fromEntries(shared.map(fieldOf).map((field) => [field, host[field]])),
    };
  }

  admits({ group, others }: Batch): boolean {
    const { assumptions, sizes } = this.fuzzCase;
    const fits = (size: number, [least, most]: Sizes) => size >= least && size <= most;
    return [group, ...others].every(
      (episodes) =>
        fits(episodes.length, sizes.episodes) &&
        episodes.every(
          (episode) =>
            fits(episode.steps.length, sizes.steps) &&
            assumptions.every(({ holds }) => holds(episode, episodes)),
        ),
    );
  }

  /** The episode with further steps, whose signals of one direction are at their lowest. */
  lengthen(episode: Episode, lowest: Direction): Episode {
    const room = this.fuzzCase.sizes.steps[1] - episode.steps.length;
    const count = this.size([1, Math.max(room, 1)], UNLIMITED_SIZES.steps);
    return { ...episode, steps: [...episode.steps, ...this.steps(count, lowest)] };
  }

  withOneStep(episode: Episode): Episode {
    return { ...episode, steps: this.steps(1) };
  }

  /** The batch with a signal raised around its first episode, or in some places inside it. */
  raise(batch: Batch, signal: Signal): Batch {
    const { random } = this;
    const [field, { level }] = [fieldOf(signal), signal];
    const [value, share] = [randomValue(random, signal) as number, random.pick([0.4, 1])];
    const raise = <Element extends Fields>(element: Element): Element => ({
      ...element,
      [field]: Math.max(element[field] as number, value),
    });
    const some = <Element extends Fields>(elements: readonly Element[]): Element[] =>
      elements.map((element) => (random.chance(share) ? raise(element) : element));

    const { group, others } = batch;
    if (level === "batch") {
      return { group: group.map(raise), others: others.map((other) => other.map(raise)) };
    }
    if (level === "group") return { group: group.map(raise), others };
    const episode = group[0]!;
    if (level === "episode") return withFirst(batch, raise(episode));
    const steps =
      level === "step"
        ? some(episode.steps)
        : episode.steps.map((step) => ({ ...step, tokens: some(step.tokens!) }));
    return withFirst(batch, { ...episode, steps });
  }

  /** The batch as native episodes, whose groups are numbered from `firstGroup`. */
  toRollouts({ group, others }: Batch, trainStep: number, firstGroup = 0): Fields[] {
    return [group, ...others].flatMap((episodes, index) =>
      episodes.map(({ steps, ...fields }) => ({
        group: firstGroup + index,
        train_step: trainStep,
        ...this.withGiven(fields, "episode"),
        ...(this.hasSteps && { steps: steps.map((step) => this.toNativeStep(step)) }),
      })),
    );
  }

  private toNativeStep(step: Step): Fields {
    const tokens = step.tokens?.map((token) => this.withGiven(token, "token"));
    return this.withGiven({ ...step, ...(tokens && { tokens }) }, "step");
  }

  /** The fields, with the values of this level's primitives under `$given`. */
  private withGiven(fields: Fields, level: Level): Fields {
    const given = this.signals.filter(
      (signal) => signal.kind === "primitive" && signal.level === level,
    );
    if (given.length === 0) return fields;
    return { ...fields, $given: Object.fromEntries(given.map(({ name }) => [name, fields[name]])) };
  }

  private group(batchFields: Fields): Episode[] {
    const shared = { ...batchFields, ...this.fields("group") };
    const size = this.hasPeers
      ? this.size(this.fuzzCase.sizes.episodes, UNLIMITED_SIZES.episodes)
      : 1;
    return [this.episode(shared), ...this.elements(size - 1, () => this.episode(shared))];
  }

  /** The result may still break an assumption. `admits` filters those out. */
  private episode(shared: Fields): Episode {
    const { random, fuzzCase } = this;
    for (let tries = 1; ; tries++) {
      const episode = {
        ...shared,
        ...this.fields("episode"),
        tokens: random.pick([0, 0, 1, 2, 3, 100, 4096]),
        steps: this.hasSteps
          ? this.steps(this.size(fuzzCase.sizes.steps, UNLIMITED_SIZES.steps))
          : [],
      };
      if (
        tries === MAX_TRIES ||
        fuzzCase.assumptions.every(({ holds }) => holds(episode, [episode]))
      ) {
        return episode;
      }
    }
  }

  private steps(count: number, lowest?: Direction): Step[] {
    const tokens = () =>
      this.elements(this.size(this.fuzzCase.sizes.tokens, UNLIMITED_SIZES.tokens), () =>
        this.fields("token", lowest),
      );
    return this.elements(count, () => ({
      ...this.fields("step", lowest),
      ...(this.hasTokens && { tokens: tokens() }),
    }));
  }

  /** The elements are often all alike, because sums are then extreme and spreads are 0. */
  private elements<Element>(count: number, make: () => Element): Element[] {
    const isAlike = count > 1 && this.random.chance(0.4);
    return isAlike ? Array<Element>(count).fill(make()) : this.random.many(count, make);
  }

  private size([least, most]: Sizes, many: readonly number[]): number {
    const { random } = this;
    const top = most < Infinity ? most : random.pick(many);
    return random.pick([least, Math.min(least + 1, top), random.whole(least, top), top, top]);
  }

  private fields(level: Level, lowest?: Direction): Fields {
    const fields: Record<string, unknown> = {};
    for (const signal of this.signals) {
      if (signal.level !== level) continue;
      const isLowest = lowest && signal.direction === lowest;
      fields[fieldOf(signal)] = isLowest ? signal.low : randomValue(this.random, signal);
    }
    return fields;
  }
}

/** The batch with these episodes in the place of as many at the start of its group. */
export function withFirst({ group, others }: Batch, ...episodes: Episode[]): Batch {
  return { group: [...episodes, ...group.slice(episodes.length)], others };
}
