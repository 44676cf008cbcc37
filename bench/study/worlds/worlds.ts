/** The real environments of the study, shrunk to fit 4 core-hours. */

export interface World {
  readonly name: string;
  readonly env: string;
  readonly steps: number;
  readonly splits: readonly string[];
  /** The title of each shipped recipe that is trained. */
  readonly methods: Readonly<Record<string, string>>;
  readonly isSearched: boolean;
}

export const SEEDS = [0, 1, 2];
export const SEARCH = { rounds: 2, candidates: 3, finalists: 1, freshSeeds: 1 };

const METHODS = {
  outcome: "Outcome only",
  self_guide: "Self-Guide",
  mise: "MISE",
  selaur: "SELAUR",
  cope: "CoPE",
};

export const WORLDS: readonly World[] = [
  {
    name: "alfworld",
    env: "alfworld,turns=20,tasks=16,tests=24",
    steps: 100,
    splits: ["L0", "L1", "L2"],
    methods: METHODS,
    isSearched: true,
  },
  {
    name: "express",
    env: "textworld-express:twc,params=numLocations=1+numItemsToPutAway=2+includeDoors=0,turns=20",
    steps: 100,
    splits: ["test"],
    methods: METHODS,
    isSearched: true,
  },
  {
    name: "science",
    env: "scienceworld:find-non-living-thing,simplify=easy,turns=8,tasks=16,tests=16,games=1",
    steps: 25,
    splits: ["test"],
    methods: { outcome: METHODS.outcome, derl_agent: "DERL's formula" },
    isSearched: false,
  },
];
