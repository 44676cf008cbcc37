/** `rewardc/train`. Everything exported here is public API, and must stay compatible. */

export type { Environment, Game, Outcome } from "./environment.js";
export type { StepMetrics } from "./metrics.js";
export type { Decision, Lesson, Policy, Request, Transcript } from "./policy.js";
export type { UpdateSettings } from "../experiment/settings.js";
export { train, type Summary, type TrainOptions } from "./train.js";
