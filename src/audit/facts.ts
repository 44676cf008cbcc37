/** All that an audit knows of the episodes once they are scored: numbers, with one for each episode. */

import type { Interval } from "../base/interval.js";
import { reachable } from "../compiler/dag.js";
import type { Node } from "../compiler/graph.js";
import type { Program } from "../compiler/program.js";
import type { Grouping } from "../runtime/episodes/score.js";
import { advantageComparesGroups, type Scores } from "../runtime/scoring/scores.js";
import type { Observations } from "./observer.js";
import { countOf, Partition, rangeOf, varies } from "./statistics.js";
import { GOAL, paidAtSteps } from "./watched.js";

export interface Term {
  readonly name: string;
  readonly values: Float64Array;
  readonly range: Interval;
  /** The inputs that it reads, and `train.step` if it reads that. */
  readonly reads: ReadonlySet<string>;
  /** Whether it pays steps or tokens that have an advantage of their own, whatever its sum. */
  readonly movesSteps: boolean;
}

export const TRAIN_STEP = "train.step";

export interface Facts extends Observations {
  readonly count: number;
  readonly total: Float64Array;
  readonly terms: readonly Term[];
  /** Where it is finer than the episode, its mean. */
  readonly advantage: Float64Array;
  /** What ranks the episodes of a group: the advantage, or the total where that says nothing. */
  readonly standing: Float64Array;
  readonly keep: Uint8Array;
  readonly goal: Float64Array | undefined;
  readonly groups: Partition;
  readonly grouping: Grouping;
  /** How many groups have more than one episode. */
  readonly compared: number;
  /** Whether the advantage sets an episode against its group. */
  readonly isRelative: boolean;
  /** For each group: whether any of its kept episodes has an advantage, on any step or token. */
  readonly hasSignal: Uint8Array;
  /** For each input that may be missing: which episodes lack it, and the share of its values. */
  readonly missing: readonly { name: string; episodes: Float64Array; share: number }[];
}

const LEAST_ADVANTAGE = 1e-6;

function readsOf(root: Node): Set<string> {
  const nameOf = (node: Node): string | [] =>
    node.op === "trainStep"
      ? TRAIN_STEP
      : node.op === "input" || node.op === "summary"
        ? node.name
        : [];
  return new Set(reachable([root]).flatMap(nameOf));
}

/** For each episode, the mean of an advantage of any level, and the largest in size. */
export function advantagesOf(
  { outputs }: Program,
  scores: Scores,
): { mean: Float64Array; largest: Float64Array } {
  const { level } = outputs.advantage.node;
  const {
    advantage,
    offsets: { steps, tokens },
  } = scores;
  const startOf = (episode: number): number =>
    level === "token" ? tokens![steps![episode]!]! : level === "step" ? steps![episode]! : episode;
  const [mean, largest] = [
    new Float64Array(scores.total.length),
    new Float64Array(scores.total.length),
  ];
  for (let episode = 0; episode < mean.length; episode++) {
    const [from, to] = [startOf(episode), startOf(episode + 1)];
    for (let at = from; at < to; at++) {
      mean[episode]! += advantage[at]! / (to - from);
      largest[episode] = Math.max(largest[episode]!, Math.abs(advantage[at]!));
    }
  }
  return { mean, largest };
}

export function factsOf(
  program: Program,
  scores: Scores,
  grouping: Grouping,
  observations: Observations,
): Facts {
  const { total, keep, metrics } = scores;
  const count = total.length;
  const groups = new Partition(grouping.groupOfEpisode, grouping.labels.length);
  const { mean: advantage, largest } = advantagesOf(program, scores);
  const hasSignal = new Uint8Array(groups.count);
  groups.partOf.forEach(
    (group, at) => (hasSignal[group]! |= keep[at]! & Number(largest[at]! > LEAST_ADVANTAGE)),
  );

  const goal = metrics[GOAL];
  const lacking = Object.entries(metrics).filter(([name]) => program.inputs.has(name));
  const ranks = program.outputs.advantage.node.level === "episode" && varies(rangeOf(advantage));
  return {
    ...observations,
    ...{ count, total, advantage, keep, goal, groups, grouping, hasSignal },
    terms: [...program.outputs.terms].map(([name, { node }]) => {
      const values = scores.terms[name]!;
      const movesSteps = metrics[paidAtSteps(name)]?.includes(1) ?? false;
      return { name, values, range: rangeOf(values), reads: readsOf(node), movesSteps };
    }),
    standing: ranks ? advantage : total,
    compared: countOf(groups.count, (group) => groups.size(group) > 1),
    isRelative: advantageComparesGroups(program),
    missing: lacking.map(([name, episodes]) => {
      const share = Object.hasOwn(scores.missing, name)
        ? scores.missing[name]!
        : countOf(count, (at) => episodes[at] === 1) / count;
      return { name, episodes, share };
    }),
  };
}
