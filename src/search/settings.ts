/** The search's own settings. The trainer's are in `experiment/settings.ts`. */

export const SPACES = ["recipe", "formula"] as const;
export const STRATEGIES = ["derl", "derl-pop", "surrogate", "random"] as const;
export const GATES = ["strict", "stable", "valid", "none"] as const;
export const MEASURES = ["training", "validation"] as const;
export const EXECUTORS = ["local", "ray"] as const;

export interface SearchSettings {
  /** What a candidate is: a whole `recipe`, or one `formula` for the episode. */
  readonly space: (typeof SPACES)[number];
  readonly strategy: (typeof STRATEGIES)[number];
  /**
   * The meta-optimizer of `derl` and `derl-pop`: `embedded` for the small built-in network, or
   * `hf:NAME` for a language model.
   */
  readonly optimizer: string;
  /** Which of the checker's verdicts a candidate needs in order to be trained. See `gate.ts`. */
  readonly gate: (typeof GATES)[number];
  /**
   * What scores a trial in the rounds: the mean score of its `training` episodes, or its success on
   * the `validation` tasks.
   */
  readonly measure: (typeof MEASURES)[number];
  readonly rounds: number;
  /** The number of candidates in each round. */
  readonly candidates: number;
  /** The number of training steps in a full run, as in the finals. */
  readonly steps: number;
  /** The number of training steps in a trial of the rounds. */
  readonly trialSteps: number;
  /** How many of the best candidates go to the finals. */
  readonly finalists: number;
  /**
   * How many new seeds each finalist and each baseline is trained on. The best candidate and the
   * baselines are then tested on as many further seeds.
   */
  readonly freshSeeds: number;
  readonly seed: number;
}

/** The defaults with rewardc's own trainer. */
export const DEFAULTS: SearchSettings = {
  space: "recipe",
  strategy: "derl",
  optimizer: "embedded",
  gate: "strict",
  measure: "training",
  rounds: 10,
  candidates: 16,
  steps: 100,
  trialSteps: 40,
  finalists: 4,
  freshSeeds: 3,
  seed: 0,
};

/** The default budget where every trial is a full run. */
export const FEW_TRIALS = { rounds: 8, candidates: 8 };

/** Completes the settings that a caller specified. Some defaults depend on other settings. */
export function withDefaultSettings(
  specified: Partial<SearchSettings>,
  hasCommand: boolean,
): SearchSettings {
  // A user's command may honour only a total, and reports only a validation score.
  const { space = hasCommand ? "formula" : "recipe", strategy, steps = DEFAULTS.steps } = specified;
  // A command's short run may say little, and under `derl-pop` the trials are the training itself.
  const hasFullTrials = hasCommand || strategy === "derl-pop";
  return {
    ...DEFAULTS,
    space,
    ...(space === "formula" && { gate: "stable" }),
    ...(hasCommand && { measure: "validation" }),
    ...(hasFullTrials
      ? { ...FEW_TRIALS, trialSteps: steps }
      : { trialSteps: Math.ceil((steps * DEFAULTS.trialSteps) / DEFAULTS.steps) }),
    ...specified,
  };
}
