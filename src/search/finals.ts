/**
 * Chooses the winner and tests it.
 *
 * The best of many noisy scores is biased upward (the winner's curse). So the best few candidates
 * are trained again on fresh seeds, and only those scores choose the winner. The winner and the
 * baselines are then trained on yet other seeds, and evaluated on the test splits.
 */

import { printable } from "../base/wording.js";
import { meanOrZero, meansOf } from "../experiment/means.js";
import { ranked, type Candidate } from "./candidates.js";
import type { CandidatePool } from "./rounds.js";
import type { Summary } from "./summary.js";
import { TITLES } from "./titles.js";
import { failure, type SplitScores, type TrialResult } from "./trial/job.js";
import type { SearchSetup, TrialRequest, Trials } from "./trials.js";

export interface Finalist {
  readonly candidate: Candidate;
  /** The validation score for each fresh seed on which the trial did not fail. */
  readonly scores: readonly number[];
}

export interface Finals {
  /** The finalists, with the winner first. The list is empty if no candidate got a score. */
  readonly finalists: readonly Finalist[];
  /** The winner's recipe. Without a winner, it is the recipe that rewards only the goal. */
  readonly best: string;
  /** For the winner and each baseline, the scores for each seed on which the trial did not fail. */
  readonly tests: Readonly<Record<string, readonly SplitScores[]>>;
}

type SeededRun = (seed: number) => Promise<TrialResult>;

/** The end of the warning for each status other than `scored`. */
const STATUS_WARNINGS = {
  failed: "failed, and are left out of its mean",
  not_finite: "had a reward that was not finite, and count as 0",
};

interface Runners {
  /** Trains for one trial, from the checkpoint `start` if there is one. */
  oneGeneration(source: string, split: TrialRequest["split"], start: string | undefined): SeededRun;
  /**
   * Trains from scratch for as many generations as the winner has had, so that a baseline gets
   * equal training.
   */
  allGenerations(source: string): SeededRun;
}

function runnersOf(trials: Trials, { generations }: CandidatePool): Runners {
  const oneGeneration =
    (source: string, split: TrialRequest["split"], start: string | undefined): SeededRun =>
    async (seed) =>
      (await trials.run({ source, split, start, seedKey: [split, seed], savesCheckpoint: false }))
        .result;

  const allGenerations =
    (source: string): SeededRun =>
    async (seed) => {
      let start: string | undefined;
      for (let generation = 1; generation < generations; generation++) {
        const request = {
          source,
          start,
          seedKey: ["baseline", seed, generation],
          savesCheckpoint: true,
        };
        const { name, result } = await trials.run({ ...request, split: "validation" });
        if (result.status !== "scored") return failure(result.reason);
        start = name;
      }
      return oneGeneration(source, "test", start)(seed);
    };
  return { oneGeneration, allGenerations };
}

function commonestReason(candidates: readonly Candidate[]): string | undefined {
  const reasons = candidates.flatMap(({ reason }) => reason ?? []);
  const countOf = (reason: string): number => reasons.filter((other) => other === reason).length;
  return reasons.toSorted((a, b) => countOf(b) - countOf(a))[0];
}

export async function runFinals(
  setup: SearchSetup,
  trials: Trials,
  pool: CandidatePool,
): Promise<Finals> {
  const { config, base, warn } = setup;
  const { oneGeneration, allGenerations } = runnersOf(trials, pool);
  const onFreshSeeds = (run: SeededRun): Promise<TrialResult[]> =>
    Promise.all(Array.from({ length: config.freshSeeds }, (_, seed) => run(seed)));

  const shortlist = ranked(pool.candidates).slice(0, config.finalists);
  const retrained = await Promise.all(
    shortlist.map(async (candidate) => {
      const results = await onFreshSeeds(oneGeneration(candidate.source, "validation", pool.start));
      const scores = results.flatMap((result) => result.scores?.validation ?? []);
      return {
        candidate,
        scores,
        wasNotFinite: results.some(({ status }) => status === "not_finite"),
      };
    }),
  );
  // A non-finite reward scores 0, but real scores can be negative, so such a finalist is ranked
  // last explicitly.
  const finalists = retrained
    .filter(({ scores }) => scores.length > 0)
    .sort(
      (a, b) =>
        Number(a.wasNotFinite) - Number(b.wasNotFinite) ||
        meanOrZero(b.scores) - meanOrZero(a.scores),
    );
  if (finalists.length === 0) {
    if (pool.candidates.some(({ status }) => status === "failed" || status === "scored")) {
      trials.halt("no candidate could be trained to the end");
    }
    const reason = commonestReason(pool.candidates);
    warn(
      `no candidate got a score, so the best recipe is the goal alone${reason ? `; most often: ${printable(reason)}` : ""}`,
    );
  }

  const baselines = await base.baselines();
  const best = finalists[0]?.candidate.source ?? baselines.outcome;
  const runs = [
    ["winner", oneGeneration(best, "test", pool.start)] as const,
    ...Object.entries(baselines).map(([name, source]) => [name, allGenerations(source)] as const),
  ];
  const tested = await Promise.all(
    runs.map(async ([name, run]) => {
      const results = await onFreshSeeds(run);
      for (const [status, warning] of Object.entries(STATUS_WARNINGS)) {
        const count = results.filter((result) => result.status === status).length;
        if (count > 0) warn(`${count} of ${results.length} tests of ${TITLES[name]} ${warning}`);
      }
      return [name, results.flatMap(({ scores }) => (scores ? [scores] : []))] as const;
    }),
  );
  if (tested[0]![1].length === 0) trials.halt("the winner could not be trained for its test");
  return { finalists, best, tests: Object.fromEntries(tested) };
}

export function summarize({ best, finalists, tests }: Finals, trials: number): Summary {
  const { winner: runs, ...baselines } = tests;
  const [winner = null] = finalists.map(
    ({ candidate: { round, formula, structure, findings } }) => {
      return { round, formula, structure, findings };
    },
  );
  return {
    best,
    winner,
    success: meansOf(runs!),
    baselines: Object.fromEntries(
      Object.entries(baselines).map(([name, scores]) => [name, meansOf(scores)]),
    ),
    trials,
  };
}
