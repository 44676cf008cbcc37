/** The search's own settings. The trainer's are in `experiment/settings.ts`. */

export const STRATEGIES = ["derl", "derl-pop", "random"] as const;
export const GATES = ["stable", "valid", "none"] as const;
export const EXECUTORS = ["local", "ray"] as const;

export interface SearchSettings {
  readonly strategy: (typeof STRATEGIES)[number];
  /**
   * The meta-optimizer that writes the formulas, unless the strategy is `random`: `embedded` for
   * the small built-in network, or `hf:NAME` for a language model.
   */
  readonly optimizer: string;
  /** Which of the checker's verdicts a candidate needs in order to be trained. See `gate.ts`. */
  readonly gate: (typeof GATES)[number];
  readonly rounds: number;
  /** The number of candidates in each round. */
  readonly candidates: number;
  /** The number of training steps in each trial. */
  readonly steps: number;
  /** How many of the best candidates are trained again. */
  readonly finalists: number;
  /**
   * How many new seeds each finalist is trained on. The winner and each baseline are then tested on
   * as many further seeds.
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
