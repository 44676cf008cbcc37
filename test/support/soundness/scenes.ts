/** Random batches for a recipe, rich in corners and ties, and the edits that rules compare. */

import type { Direction, Level } from "../../../src/parser/syntax.js";
import type { Random } from "../random.js";
import type { Sizes } from "./assumptions.js";
import type { Target } from "./recipes.js";
import { randomValue, type Signal } from "./signals.js";

export type Fields = { readonly [name: string]: unknown };
export type Step = Fields & { readonly tokens?: readonly Fields[] };
export type Episode = Fields & { readonly steps: readonly Step[] };

/** One batch. What a rule asks about is the first episode of `group`, or the first two. */
export interface Scene {
  readonly group: readonly Episode[];
  readonly others: readonly (readonly Episode[])[];
}

export const MOST_OTHER_GROUPS = 2;
const TRIES = 8;

/** The size of what has no limit: mostly small, and now and then enough to outweigh the goal. */
const MANY = { episodes: [3, 3, 5], steps: [3, 3, 3, 5, 5, 12, 40], tokens: [2, 3, 6] };

export class Scenes {
  readonly hasSteps: boolean;
  readonly spansBatch: boolean;
  private readonly hasTokens: boolean;
  private readonly hasPeers: boolean;
  private readonly signals: readonly Signal[];

  /** @param givesAll Otherwise primitives are computed, apart from the goal. */
  constructor(
    private readonly random: Random,
    private readonly target: Target,
    readonly givesAll: boolean,
  ) {
    const { source, signals, goal } = target;
    this.signals = signals.filter((signal) => givesAll || !signal.definition || signal === goal);
    this.hasTokens = /token\b|step\.tokens/.test(source);
    this.hasSteps = this.hasTokens || /(?<!train\.)step/.test(source);
    this.spansBatch = /batch|whiten/.test(source);
    this.hasPeers = this.spansBatch || /group|grpo|rloo|keep/.test(source);
  }

  draw(): Scene {
    const { random } = this;
    const batch = this.fields("batch");
    const others = this.spansBatch ? random.whole(0, MOST_OTHER_GROUPS) : 0;
    return { group: this.group(batch), others: random.many(others, () => this.group(batch)) };
  }

  /** Another episode that could stand in the group of this one. */
  peerOf(episode: Episode): Episode {
    return this.seat(this.episode({}), episode);
  }

  /** The episode with the inputs of the group and the batch of `host`. */
  seat(episode: Episode, host: Episode): Episode {
    const shared = this.signals.filter(({ level }) => level === "batch" || level === "group");
    return { ...episode, ...Object.fromEntries(shared.map(({ name }) => [name, host[name]])) };
  }

  admits({ group, others }: Scene): boolean {
    const { assumptions, sizes } = this.target;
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
    const room = this.target.sizes.steps[1] - episode.steps.length;
    const count = this.size([1, Math.max(room, 1)], MANY.steps);
    return { ...episode, steps: [...episode.steps, ...this.steps(count, lowest)] };
  }

  withOneStep(episode: Episode): Episode {
    return { ...episode, steps: this.steps(1) };
  }

  /** The scene with a signal raised around its first episode, or in some places inside it. */
  raise(scene: Scene, signal: Signal): Scene {
    const { random } = this;
    const { name, level } = signal;
    const [value, share] = [randomValue(random, signal)!, random.pick([0.4, 1])];
    const raise = <Element extends Fields>(element: Element): Element => ({
      ...element,
      [name]: Math.max(element[name] as number, value),
    });
    const some = <Element extends Fields>(elements: readonly Element[]): Element[] =>
      elements.map((element) => (random.chance(share) ? raise(element) : element));

    const { group, others } = scene;
    if (level === "batch") {
      return { group: group.map(raise), others: others.map((other) => other.map(raise)) };
    }
    if (level === "group") return { group: group.map(raise), others };
    const episode = group[0]!;
    if (level === "episode") return withFirst(scene, raise(episode));
    const steps =
      level === "step"
        ? some(episode.steps)
        : episode.steps.map((step) => ({ ...step, tokens: some(step.tokens!) }));
    return withFirst(scene, { ...episode, steps });
  }

  /** As native episodes, whose groups are numbered from `firstGroup`. */
  toRollouts({ group, others }: Scene, trainStep: number, firstGroup = 0): Fields[] {
    return [group, ...others].flatMap((episodes, index) =>
      episodes.map(({ steps, ...fields }) => ({
        group: firstGroup + index,
        train_step: trainStep,
        ...this.give(fields, "episode"),
        ...(this.hasSteps && { steps: steps.map((step) => this.give(step, "step")) }),
      })),
    );
  }

  private give(fields: Fields, level: Level): Fields {
    const given = this.signals.filter((signal) => signal.definition && signal.level === level);
    if (given.length === 0) return fields;
    return { ...fields, $given: Object.fromEntries(given.map(({ name }) => [name, fields[name]])) };
  }

  private group(batch: Fields): Episode[] {
    const shared = { ...batch, ...this.fields("group") };
    const size = this.hasPeers ? this.size(this.target.sizes.episodes, MANY.episodes) : 1;
    return [this.episode(shared), ...this.crowd(size - 1, () => this.episode(shared))];
  }

  /** It may still break an assumption, which `admits` tells. */
  private episode(shared: Fields): Episode {
    const { random, target } = this;
    for (let tries = 1; ; tries++) {
      const episode = {
        ...shared,
        ...this.fields("episode"),
        tokens: random.pick([0, 0, 1, 2, 3, 100, 4096]),
        steps: this.hasSteps ? this.steps(this.size(target.sizes.steps, MANY.steps)) : [],
      };
      if (tries === TRIES || target.assumptions.every(({ holds }) => holds(episode, [episode]))) {
        return episode;
      }
    }
  }

  private steps(count: number, lowest?: Direction): Step[] {
    const tokens = () =>
      this.crowd(this.size(this.target.sizes.tokens, MANY.tokens), () =>
        this.fields("token", lowest),
      );
    return this.crowd(count, () => ({
      ...this.fields("step", lowest),
      ...(this.hasTokens && { tokens: tokens() }),
    }));
  }

  /** Often all alike, which is where sums are extreme and spreads are 0. */
  private crowd<Element>(count: number, make: () => Element): Element[] {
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
      fields[signal.name] = isLowest ? signal.low : randomValue(this.random, signal);
    }
    return fields;
  }
}

/** The scene with these episodes in the place of as many at the start of its group. */
export function withFirst({ group, others }: Scene, ...episodes: Episode[]): Scene {
  return { group: [...episodes, ...group.slice(episodes.length)], others };
}
