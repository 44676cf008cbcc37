/** The questions that compare two episodes, which most rules ask. */

import type { Node } from "../compiler/graph.js";
import type { Question } from "./inquiry.js";
import { Difference } from "./model/difference.js";
import type { Translator } from "./model/translator.js";
import type { Unit, World } from "./model/world.js";
import { Rational } from "./numbers/rational.js";
import type { Term } from "./terms/term.js";
import type { Replay } from "./witness/replay.js";
import type { Witness } from "./witness/search.js";

/** Two episodes in two worlds, or in one. */
export interface Pair {
  readonly worlds: readonly World[];
  readonly first: Unit;
  readonly second: Unit;
}

/** That the first episode's sum of a node, less the second's, lies above or below a threshold. */
export interface Gap {
  readonly node: Node;
  readonly is: "above" | "below";
  /** Default: 0. */
  readonly threshold?: Rational;
}

/** A gap that is smaller, as a share of the numbers compared, may be rounding. */
const ROUNDING = 1e-11;

export function pairOf(...worlds: World[]): Pair {
  const [first, second] = worlds.flatMap(({ players }) => players) as [Unit, Unit];
  return { worlds, first, second };
}

export function gapIn(view: Translator, { first, second }: Pair, node: Node): Term {
  const sum = (episode: Unit): Term =>
    node.level === "episode"
      ? view.real(node, episode)
      : view.reductions.sum(episode, view.series(node, undefined));
  return view.terms.subtract(sum(first), sum(second));
}

/** The replay of each of the two episodes. */
export function sidesOf(replays: readonly Replay[]): [Replay, Replay] {
  return [replays[0]!, replays.at(-1)!];
}

export function sumsOf(
  { replays }: Pick<Witness, "replays">,
  { first, second }: Pair,
  node: Node,
): [number, number] {
  const [a, b] = sidesOf(replays);
  return [a.sumAt(node, first), b.sumAt(node, second)];
}

/** Can all of these gaps be at once? */
export function compare(pair: Pair, ...gaps: Gap[]): Question {
  const claimWith = ({ terms }: Translator, gapOf: (node: Node) => Term): Term =>
    terms.and(
      ...gaps.map(({ node, is, threshold = Rational.ZERO }) => {
        const [gap, limit] = [gapOf(node), terms.constant(threshold)];
        return is === "above" ? terms.less(limit, gap) : terms.less(gap, limit);
      }),
    );
  const consequence = (view: Translator): Term => {
    const difference = new Difference(view, pair.first, pair.second);
    return claimWith(view, (node) => difference.over(node, pair.first));
  };
  const marginOf = (replays: readonly Replay[], { node, is, threshold }: Gap): number => {
    const [a, b] = sumsOf({ replays }, pair, node);
    const beyond = (is === "above" ? 1 : -1) * (a - b - (threshold?.value ?? 0));
    // An episode that is emptied always ties, so a search must not take a tie for a near miss.
    return beyond === 0 ? -1 : beyond / Math.max(Math.abs(a), Math.abs(b), 1e-3) - ROUNDING;
  };
  return {
    worlds: pair.worlds,
    claim: (view) => claimWith(view, (node) => gapIn(view, pair, node)),
    consequence: pair.first.role === pair.second.role ? consequence : undefined,
    margin: (replays) => Math.min(...gaps.map((gap) => marginOf(replays, gap))),
  };
}
