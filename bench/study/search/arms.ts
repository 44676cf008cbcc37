/** The searches of the study. Each kind is run on several seeds. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { search, type Candidate, type SearchOptions, type Summary } from "rewardc/search";

const FOLDER = "runs/search-study";

const ARMS = {
  derl: { seeds: 10 },
  random: { seeds: 10, strategy: "random" },
  pop: { seeds: 10, strategy: "derl-pop" },
  none: { seeds: 10, gate: "none" },
  valid: { seeds: 10, gate: "valid" },
  removed: { seeds: 10, from: "bench/study/search/removed.reward" },
  reversed: { seeds: 10, from: "bench/study/search/reversed.reward" },
  longDerl: { seeds: 10, steps: 300 },
  longRandom: { seeds: 10, steps: 300, strategy: "random" },
} satisfies Record<string, SearchOptions & { seeds: number }>;

export type Arm = keyof typeof ARMS;

export interface Search extends Summary {
  readonly candidates: readonly Candidate[];
}

export type Searches = Readonly<Record<Arm, readonly Search[]>>;

async function run(name: string, options: SearchOptions): Promise<Search> {
  console.error(name);
  const out = join(FOLDER, name);
  const summary = await search({ ...options, env: "household", out, resume: true });
  const lines = readFileSync(join(out, "candidates.jsonl"), "utf8").trimEnd().split("\n");
  return { ...summary, candidates: lines.map((line) => JSON.parse(line) as Candidate) };
}

/** Searches that the folder already holds are not run again. */
export async function runSearches(): Promise<Searches> {
  const searches: Record<string, Search[]> = {};
  for (const [arm, { seeds, ...options }] of Object.entries(ARMS)) {
    searches[arm] = [];
    for (let seed = 0; seed < seeds; seed++) {
      searches[arm].push(await run(`${arm}-${seed}`, { ...options, seed }));
    }
  }
  return searches as Record<Arm, Search[]>;
}
