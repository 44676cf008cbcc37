/** The settings of the search itself, as opposed to those of the trainer. */

export const STRATEGIES = ["derl", "derl-pop", "random"] as const;
export const GATES = ["stable", "valid", "none"] as const;
export const EXECUTORS = ["local", "ray"] as const;

export interface SearchSettings {
  readonly strategy: (typeof STRATEGIES)[number];
  /** The model that writes DERL's formulas: `embedded`, or `hf:NAME` for a language model. */
  readonly optimizer: string;
  readonly gate: (typeof GATES)[number];
  readonly rounds: number;
  /** The number of candidates in each round. */
  readonly candidates: number;
  /** The number of training steps in each trial. */
  readonly steps: number;
  /** How many of the best candidates are trained again. */
  readonly finalists: number;
  /**
   * The number of fresh seeds for each finalist, and again for the test of the winner and of each
   * baseline.
   */
  readonly freshSeeds: number;
  readonly seed: number;
}

export const DEFAULTS: SearchSettings = {
  strategy: "derl",
  optimizer: "embedded",
  gate: "stable",
  rounds: 8,
  candidates: 8,
  steps: 100,
  finalists: 4,
  freshSeeds: 3,
  seed: 0,
};
