/**
 * A batch of any size, drawn with a few units. The episodes that a question is about stand alone.
 * All else comes in crowds: an unknown number of elements, with one unit that stands for each.
 *
 * Units with the same role share their unknowns, which is how two worlds hold everything else equal.
 */

import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Level } from "../../parser/syntax.js";
import {
  intersect,
  NOT_NEGATIVE,
  only,
  range,
  subtract,
  FALSE,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";

/** A signal's value, or any value that is at least its usual one. */
export type Setting = Rational | "raised";
export type Settings = ReadonlyMap<Node, Setting>;

export interface Crowd {
  /** Equal for the same elements. */
  readonly name: string;
  /** Its bit in the scopes of terms. */
  readonly bit: number;
  readonly count: Term;
}

export interface Unit {
  readonly id: number;
  readonly level: Level;
  readonly role: string;
  readonly parent: Unit | undefined;
  readonly parts: Unit[];
  readonly crowd: Crowd | undefined;
  /** The bits of its own crowd and of those around it. */
  readonly scope: number;
  readonly settings: Settings;
  /** The signals that are set anywhere in its world. */
  readonly varied: readonly Node[];
}

/** An episode that a question is about. */
export interface Player {
  readonly role: "first" | "second";
  readonly settings?: Settings;
  /** Otherwise it has any number of steps. */
  readonly hasOneStep?: boolean;
  /** It goes on for one step or more, with these settings. */
  readonly later?: Settings;
}

export interface World {
  readonly batch: Unit;
  /** They are in one group. */
  readonly players: readonly Unit[];
}

/** Which parts of a batch a recipe can tell anything about. The others are left out. */
export interface Reach {
  readonly steps: boolean;
  readonly tokens: boolean;
  readonly peers: boolean;
  readonly otherGroups: boolean;
}

export function reachOf(nodes: readonly Node[]): Reach {
  const gathers = (level: Level): boolean =>
    nodes.some((node) =>
      node.op === "partition"
        ? node.per === level
        : (node.op === "reduce" || node.op === "size") && node.level === level,
    );
  const tokens = nodes.some(
    ({ op, level }) => level === "token" || (op === "tokens" && level === "step"),
  );
  return {
    tokens,
    steps:
      tokens ||
      nodes.some((node) => node.level === "step" || (node.op === "size" && node.of === "step")),
    peers: gathers("group") || gathers("batch"),
    otherGroups: gathers("batch"),
  };
}

export function unitAt(unit: Unit, level: Level): Unit {
  return isFiner(unit.level, level) ? unitAt(unit.parent!, level) : unit;
}

export function unitsIn(unit: Unit): Unit[] {
  return [unit, ...unit.parts.flatMap(unitsIn)];
}

/** The units of a level inside `unit`, or else the one around it. */
export function membersOf(unit: Unit, level: Level): Unit[] {
  if (!isFiner(level, unit.level)) return [unitAt(unit, level)];
  return unit.parts.flatMap((part) => membersOf(part, level));
}

const NO_SETTINGS: Settings = new Map();
/** Nothing differs within this crowd, so it has no bit. */
const ONLY_STEP = "only step";
const AT_LEAST_ONE = range(Rational.ONE, Rational.INFINITY);

export class Worlds {
  private readonly bits = new Map([[ONLY_STEP, 0]]);
  private units = 0;

  constructor(
    private readonly terms: Terms,
    /** How many elements of a level the assumptions allow in one unit above it. */
    private readonly sizes: ReadonlyMap<Level, Range>,
  ) {}

  of(reach: Reach, players: readonly Player[]): World {
    const { terms } = this;
    const varied = players.flatMap(({ settings }) => [...(settings?.keys() ?? [])]);
    const add = (
      parent: Unit | undefined,
      level: Level,
      role: string,
      settings: Settings,
      count?: Term,
    ): Unit => {
      const crowd = count && this.crowd(role, count);
      const scope = (parent?.scope ?? 0) | (crowd?.bit ?? 0);
      const unit = {
        id: this.units++,
        level,
        role,
        parent,
        parts: [],
        crowd,
        scope,
        settings,
        varied,
      };
      parent?.parts.push(unit);
      return unit;
    };
    const addCrowd = (
      parent: Unit,
      level: Level,
      role: string,
      settings: Settings,
      size: Range | Term = this.sizeOf(level),
    ): Unit => {
      const count = "id" in size ? size : this.count(role, size, parent);
      const unit = add(parent, level, role, settings, count);
      if (level === "episode") addSteps(unit, {});
      if (level === "step" && reach.tokens) addCrowd(unit, "token", `${role} token`, settings);
      return unit;
    };
    const addSteps = (episode: Unit, { hasOneStep, later }: Omit<Player, "role">): void => {
      if (!reach.steps) return;
      const { role, settings } = episode;
      if (hasOneStep) addCrowd(episode, "step", ONLY_STEP, settings, terms.one);
      else addCrowd(episode, "step", `${role} step`, settings);
      if (!later) return;
      const most = range(Rational.ONE, this.sizeOf("step").high);
      addCrowd(
        episode,
        "step",
        `${role} later step`,
        later,
        intersect(AT_LEAST_ONE, most) ?? terms.one,
      );
    };

    const shared = players[0]!.settings ?? NO_SETTINGS;
    const batch = add(undefined, "batch", "batch", shared);
    const group = add(batch, "group", "group", shared);
    const episodes = players.map((player) => {
      const episode = add(group, "episode", player.role, player.settings ?? NO_SETTINGS);
      addSteps(episode, player);
      return episode;
    });
    if (reach.peers) {
      const others = subtract(this.sizeOf("episode"), only(Rational.of(players.length)));
      addCrowd(group, "episode", "peer", NO_SETTINGS, intersect(others, NOT_NEGATIVE) ?? FALSE);
    }
    if (reach.otherGroups) {
      addCrowd(
        addCrowd(batch, "group", "other group", NO_SETTINGS),
        "episode",
        "stranger",
        NO_SETTINGS,
      );
    }
    return { batch, players: episodes };
  }

  private sizeOf(level: Level): Range {
    return this.sizes.get(level) ?? (level === "episode" ? AT_LEAST_ONE : NOT_NEGATIVE);
  }

  private count(role: string, size: Range, { scope }: Unit): Term {
    const name = `count of ${role} from ${size.low.value} to ${size.high.value}`;
    return this.terms.unknown(name, () => ({ range: size, whole: true, scope }));
  }

  private crowd(role: string, count: Term): Crowd {
    if (!this.bits.has(role)) this.bits.set(role, 1 << (this.bits.size - 1));
    return { name: `${role} ${count.id}`, bit: this.bits.get(role)!, count };
  }
}
