/** How a search goes about it, whatever trains its candidates. */

export const STRATEGIES = ["derl", "derl-pop", "random"] as const;
export const GATES = ["stable", "valid", "none"] as const;
export const EXECUTORS = ["local", "ray"] as const;

export interface Choices {
  readonly strategy: (typeof STRATEGIES)[number];
  /** What writes the formulas of DERL: `embedded`, or `hf:NAME` for a language model. */
  readonly optimizer: string;
  readonly gate: (typeof GATES)[number];
  readonly rounds: number;
  /** In each round. */
  readonly candidates: number;
  /** Training steps in each trial. */
  readonly steps: number;
  /** How many of the best are trained again. */
  readonly finalists: number;
  /** How many fresh seeds each finalist gets, and then the winner and each baseline. */
  readonly freshSeeds: number;
  readonly seed: number;
}

export const DEFAULTS: Choices = {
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
