/** `rewardc/train`. Whatever stands here has to keep working for good. */

export type { Environment, Game, Outcome } from "./environment.js";
export type { StepMetrics } from "./metrics.js";
export type { Decision, Lesson, Policy, Request, Transcript, UpdateSettings } from "./policy.js";
export { train, type Summary, type TrainOptions } from "./train.js";
