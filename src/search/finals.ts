/**
 * The best of many noisy scores is flattered. So the best few are trained again on fresh seeds, and
 * those alone choose the winner. Only then do it and the baselines see the test tasks, on yet others.
 */

import { meanOf } from "../trainer/metrics.js";
import { ranked, type Candidate } from "./candidates.js";
import type { Field } from "./rounds.js";
import type { Scores } from "./trial/job.js";
import type { Order, Setup, Trials } from "./trials.js";

export interface Finalist {
  readonly candidate: Candidate;
  /** One for each fresh seed on which it did not fail. */
  readonly scores: readonly number[];
}

export interface Finals {
  /** The winner first. There is none where no candidate was scored, and the goal alone stands in. */
  readonly finalists: readonly Finalist[];
  readonly best: string;
  /** For the winner and each baseline, the scores of each seed on which it did not fail. */
  readonly tests: Readonly<Record<string, readonly Scores[]>>;
}

type Run = (seed: number) => Promise<Scores | undefined>;

export function meansOf(runs: readonly Scores[]): Scores {
  const splits = Object.keys(runs[0] ?? {});
  return Object.fromEntries(splits.map((split) => [split, meanOf(runs.map((run) => run[split]!))]));
}

export async function holdFinals(setup: Setup, trials: Trials, field: Field): Promise<Finals> {
  const { plan, base, warn } = setup;
  const onFreshSeeds = async (run: Run): Promise<Scores[]> => {
    const runs = await Promise.all(Array.from({ length: plan.freshSeeds }, (_, seed) => run(seed)));
    return runs.filter((scores) => scores !== undefined);
  };
  const lastLeg =
    (source: string, split: Order["split"], start: string | undefined): Run =>
    async (seed) =>
      (await trials.run({ source, split, start, purpose: [split, seed], keeps: false })).result
        .scores;

  /** A baseline trains for as long as the winner has, in as many trials. */
  const allLegs =
    (source: string): Run =>
    async (seed) => {
      let start: string | undefined;
      for (let leg = 1; leg < field.legs; leg++) {
        const purpose = ["baseline", seed, leg];
        const { name, result } = await trials.run({
          source,
          split: "validation",
          start,
          purpose,
          keeps: true,
        });
        if (result.status !== "scored") return undefined;
        start = name;
      }
      return lastLeg(source, "test", start)(seed);
    };

  const entrants = ranked(field.candidates).slice(0, plan.finalists);
  const retrained = await Promise.all(
    entrants.map(async (candidate) => {
      const runs = await onFreshSeeds(lastLeg(candidate.source, "validation", field.start));
      return { candidate, scores: runs.map(({ validation }) => validation!) };
    }),
  );
  const finalists = retrained
    .filter(({ scores }) => scores.length > 0)
    .sort((a, b) => meanOf(b.scores) - meanOf(a.scores));
  if (
    finalists.length === 0 &&
    field.candidates.some(({ status }) => status === "failed" || status === "scored")
  ) {
    trials.halt("no candidate could be trained to the end");
  }

  const baselines = await base.baselines();
  if (finalists.length === 0)
    {warn("no candidate got a score, so the best recipe is the goal alone");}
  const best = finalists[0]?.candidate.source ?? baselines.outcome;
  const runs = [
    ["winner", lastLeg(best, "test", field.start)] as const,
    ...Object.entries(baselines).map(([name, source]) => [name, allLegs(source)] as const),
  ];
  const tested = await Promise.all(
    runs.map(async ([name, run]) => [name, await onFreshSeeds(run)] as const),
  );
  if (tested[0]![1].length === 0) trials.halt("the winner could not be trained for its test");
  return { finalists, best, tests: Object.fromEntries(tested) };
}
