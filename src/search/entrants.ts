/** The entrants of the finals: the best candidates and the baselines, and how each is trained. */

import type { Candidate } from "./candidates.js";
import type { Baselines } from "./space/base.js";
import type { Printed } from "./space/space.js";
import type { CandidatePool } from "./strategies/strategy.js";
import { failure, type TrialResult } from "./trial/job.js";
import type { SearchSetup, Trials } from "./trials.js";

export interface Entrant extends Printed {
  readonly kind: "candidate" | keyof Baselines;
  /** Undefined for a baseline. */
  readonly candidate?: Candidate;
  /** Trains for a full run on the fresh seed of that number. */
  train(split: "validation" | "test", seed: number): Promise<TrialResult>;
}

/** The checkpoint that a run starts from, or the reason why there is none. */
type Start = { readonly trial: string | undefined } | { readonly reason: string };

function trainerOf(
  { config }: SearchSetup,
  trials: Trials,
  source: string,
  startFor: (seed: number) => Start | Promise<Start>,
): Entrant["train"] {
  return async (split, seed) => {
    const start = await startFor(seed);
    if ("reason" in start) return failure(start.reason);
    const plan = { seedKey: [split, seed], steps: config.steps, savesCheckpoint: false };
    return (await trials.run({ ...plan, source, split, start: start.trial })).result;
  };
}

export function candidateEntrant(
  setup: SearchSetup,
  trials: Trials,
  candidate: Candidate,
  pool: CandidatePool,
): Entrant {
  const { formula, source } = candidate;
  const train = trainerOf(setup, trials, source, () => ({ trial: pool.start }));
  return { kind: "candidate", candidate, formula, source, train };
}

/**
 * Under `derl-pop`, a baseline has had as many generations as the candidates before the finals. In
 * each it is trained on all `seeds`, and goes on from the best checkpoint, as the search did.
 */
async function lineageOf(
  { config }: SearchSetup,
  trials: Trials,
  source: string,
  generations: number,
  seeds: readonly number[],
): Promise<Start> {
  let start: string | undefined;
  for (let generation = 1; generation < generations; generation++) {
    const request = { source, start, steps: config.trialSteps, savesCheckpoint: true };
    const members = await Promise.all(
      seeds.map((seed) => trials.measure({ ...request, seedKey: ["baseline", seed, generation] })),
    );
    const [best] = members
      .filter(({ result }) => result.status === "scored")
      .sort((a, b) => b.score! - a.score!);
    if (!best) return { reason: members[0]!.result.reason! };
    start = best.name;
  }
  return { trial: start };
}

export async function baselineEntrants(
  setup: SearchSetup,
  trials: Trials,
  { generations }: CandidatePool,
): Promise<Entrant[]> {
  const { config, base } = setup;
  const population = Array.from({ length: config.candidates }, (_, seed) => seed);
  return Object.entries(await base.baselines()).map(([kind, { formula, source }]) => {
    const lineageOn = (seeds: readonly number[]): Promise<Start> =>
      lineageOf(setup, trials, source, generations, seeds);
    let shared: Promise<Start> | undefined;
    const train = trainerOf(setup, trials, source, (seed) =>
      config.baselinesCompete ? (shared ??= lineageOn(population)) : lineageOn([seed]),
    );
    return { kind: kind as keyof Baselines, formula, source, train };
  });
}
