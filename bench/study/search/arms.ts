/** The searches of the study. Each kind is run on several seeds. */

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { search, type Candidate, type SearchOptions, type Summary } from "rewardc/search";
import { Limiter } from "../../../src/runtime/scoring/limiter.js";

const FOLDER = "runs/search-study";

const FEW_TRIALS = { seeds: 10, rounds: 8, candidates: 4 } as const;
/** The search of DERL's paper. */
const FORMULAS = {
  seeds: 10,
  space: "formula",
  measure: "validation",
  trialSteps: 100,
  rounds: 8,
  candidates: 8,
} as const;

const ARMS = {
  derl: { seeds: 20 },
  random: { seeds: 20, strategy: "random" },
  surrogate: { seeds: 20, strategy: "surrogate" },
  pop: { seeds: 5, strategy: "derl-pop" },
  fewDerl: FEW_TRIALS,
  fewRandom: { ...FEW_TRIALS, strategy: "random" },
  fewSurrogate: { ...FEW_TRIALS, strategy: "surrogate" },
  stable: FORMULAS,
  none: { ...FORMULAS, gate: "none" },
  valid: { ...FORMULAS, gate: "valid" },
  removed: { ...FORMULAS, from: "bench/study/search/removed.reward" },
  reversed: { ...FORMULAS, from: "bench/study/search/reversed.reward" },
} satisfies Record<string, SearchOptions & { seeds: number }>;

type Arm = keyof typeof ARMS;

export interface Search extends Summary {
  readonly candidates: readonly Candidate[];
}

export type Searches = Readonly<Record<Arm, readonly Search[]>>;

async function run(name: string, options: SearchOptions): Promise<Search> {
  console.error(name);
  const out = join(FOLDER, name);
  const summary = await search({ ...options, env: "household", out, resume: true, workers: 1 });
  const lines = readFileSync(join(out, "candidates.jsonl"), "utf8").trimEnd().split("\n");
  return { ...summary, candidates: lines.map((line) => JSON.parse(line) as Candidate) };
}

/**
 * Runs one search on each core, the first seeds of all the named arms first. Searches that the
 * folder already holds are not run again.
 */
export async function runSearches(names = Object.keys(ARMS)): Promise<Searches> {
  const cores = new Limiter(availableParallelism());
  const planned = names.flatMap((arm) => {
    const { seeds, ...options } = ARMS[arm as Arm];
    return Array.from({ length: seeds }, (_, seed) => ({ arm, options: { ...options, seed } }));
  });
  const searches: Record<string, Search[]> = Object.fromEntries(names.map((arm) => [arm, []]));
  await Promise.all(
    planned
      .sort((a, b) => a.options.seed - b.options.seed)
      .map(async ({ arm, options }) => {
        searches[arm]![options.seed] = await cores.run(() =>
          run(`${arm}-${options.seed}`, options),
        );
      }),
  );
  return searches as Record<Arm, Search[]>;
}
