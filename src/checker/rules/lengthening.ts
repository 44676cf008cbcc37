/** What `stalling_pays` and `quitting_pays` share: an episode, and the same with steps appended. */

import { isFiner } from "../../compiler/levels.js";
import type { Direction } from "../../parser/syntax.js";
import { pairOf, sidesOf, sumsOf, type Pair } from "../comparison.js";
import type { Player } from "../model/world.js";
import type { Subject } from "../subject.js";
import type { Witness } from "../witness/search.js";
import { circumstances, moment, showNumbers, showSteps } from "../witness/telling.js";

/**
 * The longer first. In its further steps, the signals of one direction are at their lowest. There
 * is no such pair where one of them has no lowest value.
 */
export function lengthen(subject: Subject, shorter: Player, lowest: Direction): Pair | undefined {
  const { model } = subject;
  const signals = subject.directed(lowest).filter(({ level }) => isFiner(level, "episode"));
  const later = new Map(signals.map((signal) => [signal, model.rangeOf(signal).low]));
  if (!model.reach.steps || [...later.values()].some((low) => !low.isFinite)) {
    return undefined;
  }
  return pairOf(model.world({ ...shorter, later }), model.world(shorter));
}

export function tell({ total, goal }: Subject, pair: Pair, witness: Witness, who: string): string {
  const [longer, shorter] = sidesOf(witness.replays);
  const totals = showNumbers(...sumsOf(witness, pair, total));
  const [all, own] = [longer, shorter].map(({ scene }) => scene.elements.episode[0]!.parts);
  const omitted = goal && pair.second.settings.has(goal.node) ? [goal.node] : [];
  const more = showSteps(longer, total, all!.slice(own!.length), "more step");
  return `${moment(shorter, total)}${who}${circumstances(shorter, pair.second, total, omitted)} gets ${totals[1]}, and ${totals[0]} after ${more}`;
}
