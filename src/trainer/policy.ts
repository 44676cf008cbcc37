/** What an agent has to offer to be trained. This has to keep working for good. */

import type { Awaitable, View } from "./environment.js";

/** The inputs of a recipe that come from the policy. */
export const POLICY_INPUTS = ["assessment", "hindsight", "logits", "logprob", "value"] as const;
export type Ability = (typeof POLICY_INPUTS)[number] | "forecast";

export interface Decision {
  readonly action: string;
  /** Written before the action, which depends on it. */
  readonly assessment?: string;
  /** For each of its tokens, in any form that rollouts allow. Without them it counts as one token. */
  readonly logits?: readonly unknown[];
  /** For each of its tokens: the natural logarithm of the probability with which it was sampled. */
  readonly logprob?: readonly number[];
  /** The critic's estimate of the return from here on. */
  readonly value?: number;
}

export interface Turn<Made extends Decision = Decision> extends View {
  readonly decision: Made;
  readonly feedback: string;
}

/** An episode so far, and what the agent sees now. It holds text alone, and none of the signals. */
export interface Transcript<Made extends Decision = Decision> extends View {
  readonly instruction: string;
  readonly turns: readonly Turn<Made>[];
}

export interface Request {
  /** What the recipe needs. */
  readonly wants: ReadonlySet<Ability>;
  /** The run's own, from 0 and below 1. Without it, the likeliest choice is wanted. */
  readonly random: (() => number) | undefined;
}

/** A kept episode, and what the recipe makes of each of its turns. */
export interface Lesson<Made extends Decision = Decision> {
  readonly transcript: Transcript<Made>;
  /** For each turn: one number, or one for each of its tokens. */
  readonly advantages: readonly (number | readonly number[])[];
  /** The critic's targets, where the recipe reads `value`. */
  readonly returns: readonly number[] | undefined;
  /** How many actions to predict from each turn on, and the weight of that loss at each. */
  readonly forecast: { readonly chunk: number; readonly weights: readonly number[] } | undefined;
}

export interface UpdateSettings {
  readonly learningRate: number;
  /** Passes over each batch, and the parts that it is cut into, each with an update of its own. */
  readonly epochs: number;
  readonly minibatches: number;
  /** How far below and above 1 the ratio of new to old probability is still followed. */
  readonly clipLow: number;
  readonly clipHigh: number;
  /** The weight of the KL divergence from the untrained policy. */
  readonly kl: number;
}

export interface Policy<Made extends Decision = Decision> {
  /** A recipe that needs another is refused. */
  readonly abilities: readonly Ability[];
  /** A decision for each. It comes back in `turns` as the same object, with all that it holds. */
  act(transcripts: readonly Transcript<Made>[], request: Request): Awaitable<readonly Made[]>;
  /** For `hindsight`: a number from -1 to 1 for each turn of each finished episode. */
  judge?(
    transcripts: readonly Transcript<Made>[],
    request: Request,
  ): Awaitable<readonly number[][]>;
  /** Before training, if the recipe reads its verdicts: episodes, and each turn's `progress`. */
  ground?(transcripts: readonly Transcript<Made>[], progress: readonly number[][]): Awaitable<void>;
  /** It may give numbers to log. */
  update(
    lessons: readonly Lesson<Made>[],
    settings: UpdateSettings,
  ): Awaitable<Readonly<Record<string, number>> | undefined>;
  /** All that it takes to go on as if nothing had happened. Only `update` and `ground` may change it. */
  save(): Awaitable<Uint8Array>;
  load(saved: Uint8Array): Awaitable<void>;
  /** It is called when a run that has opened the policy by name is over. */
  close?(): Awaitable<void>;
}
