/** The real environments of the study, shrunk to fit 3 core-hours. */

export interface World {
  readonly name: string;
  readonly env: string;
  readonly steps: number;
  readonly splits: readonly string[];
  /** The title of each shipped recipe that is trained. */
  readonly methods: Readonly<Record<string, string>>;
  /** The number of seeds for each method. */
  readonly seeds: number;
  /** The number of default searches. */
  readonly searches: number;
  readonly retrainsWinners?: boolean;
}

const METHODS = {
  outcome: "Outcome only",
  progress: "Progress, with the step advantage",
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
    seeds: 5,
    searches: 3,
  },
  {
    name: "express",
    env: "textworld-express:twc,params=numLocations=1+numItemsToPutAway=2+includeDoors=0,turns=20",
    steps: 100,
    splits: ["test"],
    retrainsWinners: true,
    methods: METHODS,
    seeds: 5,
    searches: 5,
  },
  {
    name: "science",
    env: "scienceworld:find-non-living-thing,simplify=easy,turns=8,tasks=16,tests=16,games=1",
    steps: 25,
    splits: ["test"],
    methods: { outcome: METHODS.outcome, derl_agent: "DERL's formula" },
    seeds: 3,
    searches: 0,
  },
];
