/**
 * The comparison behind `stalling_pays` and `quitting_pays`: an episode against a copy with extra
 * steps.
 */

import { isFiner } from "../../compiler/levels.js";
import type { Direction } from "../../parser/syntax.js";
import { pairOf, sidesOf, sumsOf, type Pair } from "../comparison.js";
import type { RuleContext } from "../context.js";
import type { FocalEpisodeSpec } from "../model/symbolic-batch.js";
import {
  describeEpisode,
  describeTrainStep,
  showNumbers,
  describeSteps,
} from "../witness/describe.js";
import type { Witness } from "../witness/search.js";

/**
 * Returns a pair of episodes: `shorter` with extra steps appended, and then `shorter` itself.
 * `direction` is "good" or "bad". In the extra steps, each step or token signal that is declared with
 * that direction is at its minimum. Returns undefined if the recipe reads no steps, or if one of
 * those signals has no minimum.
 */
export function pairWithExtraSteps(
  context: RuleContext,
  shorter: FocalEpisodeSpec,
  direction: Direction,
): Pair | undefined {
  const { model } = context;
  const signals = context
    .signalsDeclared(direction)
    .filter(({ level }) => isFiner(level, "episode"));
  const extraSteps = new Map(signals.map((signal) => [signal, model.rangeOf(signal).low]));
  if (!model.footprint.steps || [...extraSteps.values()].some((low) => !low.isFinite)) {
    return undefined;
  }
  return pairOf(model.batch({ ...shorter, extraSteps }), model.batch(shorter));
}

/** The note that gives both totals. `who` names the shorter episode, as in "a failure". */
export function describeExtraSteps(
  { total, goal }: RuleContext,
  pair: Pair,
  witness: Witness,
  who: string,
): string {
  const [longer, shorter] = sidesOf(witness.replays);
  const totals = showNumbers(...sumsOf(witness, pair, total));
  const [all, shared] = [longer, shorter].map(
    ({ concrete }) => concrete.elements.episode[0]!.children,
  );
  const omitted = goal && pair.second.overrides.has(goal.node) ? [goal.node] : [];
  const more = describeSteps(longer, total, all!.slice(shared!.length), "more step");
  return `${describeTrainStep(shorter, total)}${who}${describeEpisode(shorter, pair.second, total, omitted)} gets ${totals[1]}, and ${totals[0]} after ${more}`;
}
