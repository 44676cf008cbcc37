/**
 * The best of many noisy scores is flattered. So the best few are trained again on fresh seeds, and
 * those alone choose the winner. Only then do it and the baselines see the test tasks, on yet others.
 */

import { printable } from "../base/wording.js";
import { meanOrZero, meansOf } from "../trainer/metrics.js";
import { ranked, type Candidate } from "./candidates.js";
import type { Field } from "./rounds.js";
import type { Summary } from "./summary.js";
import { TITLES } from "./titles.js";
import { failure, type Result, type SplitScores } from "./trial/job.js";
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
  readonly tests: Readonly<Record<string, readonly SplitScores[]>>;
}

type Run = (seed: number) => Promise<Result>;

const FATES = {
  failed: "failed, and are left out of its mean",
  not_finite: "had a reward that was not finite, and count as 0",
};

interface Runs {
  lastLeg(source: string, split: Order["split"], start: string | undefined): Run;
  allLegs(source: string): Run;
}

function runsOf(trials: Trials, { legs }: Field): Runs {
  const lastLeg =
    (source: string, split: Order["split"], start: string | undefined): Run =>
    async (seed) =>
      (await trials.run({ source, split, start, purpose: [split, seed], keeps: false })).result;

  /** A baseline trains for as long as the winner has, in as many trials. */
  const allLegs =
    (source: string): Run =>
    async (seed) => {
      let start: string | undefined;
      for (let leg = 1; leg < legs; leg++) {
        const order = { source, start, purpose: ["baseline", seed, leg], keeps: true };
        const { name, result } = await trials.run({ ...order, split: "validation" });
        if (result.status !== "scored") return failure(result.reason);
        start = name;
      }
      return lastLeg(source, "test", start)(seed);
    };
  return { lastLeg, allLegs };
}

function commonestReason(candidates: readonly Candidate[]): string | undefined {
  const reasons = candidates.flatMap(({ reason }) => reason ?? []);
  const countOf = (reason: string): number => reasons.filter((other) => other === reason).length;
  return reasons.toSorted((a, b) => countOf(b) - countOf(a))[0];
}

export async function holdFinals(setup: Setup, trials: Trials, field: Field): Promise<Finals> {
  const { plan, base, warn } = setup;
  const { lastLeg, allLegs } = runsOf(trials, field);
  const onFreshSeeds = (run: Run): Promise<Result[]> =>
    Promise.all(Array.from({ length: plan.freshSeeds }, (_, seed) => run(seed)));

  const entrants = ranked(field.candidates).slice(0, plan.finalists);
  const retrained = await Promise.all(
    entrants.map(async (candidate) => {
      const results = await onFreshSeeds(lastLeg(candidate.source, "validation", field.start));
      const scores = results.flatMap((result) => result.scores?.validation ?? []);
      return { candidate, scores, breaks: results.some(({ status }) => status === "not_finite") };
    }),
  );
  // Scores can be negative, so the 0 of a reward that was not finite is not enough to rank it last.
  const finalists = retrained
    .filter(({ scores }) => scores.length > 0)
    .sort(
      (a, b) => Number(a.breaks) - Number(b.breaks) || meanOrZero(b.scores) - meanOrZero(a.scores),
    );
  if (finalists.length === 0) {
    if (field.candidates.some(({ status }) => status === "failed" || status === "scored")) {
      trials.halt("no candidate could be trained to the end");
    }
    const reason = commonestReason(field.candidates);
    warn(
      `no candidate got a score, so the best recipe is the goal alone${reason ? `; most often: ${printable(reason)}` : ""}`,
    );
  }

  const baselines = await base.baselines();
  const best = finalists[0]?.candidate.source ?? baselines.outcome;
  const runs = [
    ["winner", lastLeg(best, "test", field.start)] as const,
    ...Object.entries(baselines).map(([name, source]) => [name, allLegs(source)] as const),
  ];
  const tested = await Promise.all(
    runs.map(async ([name, run]) => {
      const results = await onFreshSeeds(run);
      for (const [status, fate] of Object.entries(FATES)) {
        const count = results.filter((result) => result.status === status).length;
        if (count > 0) warn(`${count} of ${results.length} tests of ${TITLES[name]} ${fate}`);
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
      Object.entries(baselines).map(([name, found]) => [name, meansOf(found)]),
    ),
    trials,
  };
}
