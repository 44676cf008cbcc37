/**
 * Checks a search's setup before any trial starts. An error that every trial would hit is then
 * reported at once, and at its place in the user's own file.
 */

import { accessSync } from "node:fs";
import { backendFor } from "../api/compile.js";
import { loadRecipe } from "../api/program.js";
import { gradersOf } from "../api/source.js";
import type { Code } from "../base/codes.js";
import { refuse, RewardError } from "../base/diagnostic.js";
import { systemReason } from "../base/files/reasons.js";
import { isJavaScriptModule } from "../experiment/plugin-spec.js";
import { openLightweight, withSession } from "../trainer/session.js";
import type { SearchSettings } from "./settings.js";
import type { BaseRecipe } from "./space/base.js";
import { FormulaSpace } from "./space/formula/formula-space.js";
import { openOptimizer } from "./strategies/open.js";
import type { TrainerJob } from "./trial/job.js";

function expectFile(code: Code, path: string): void {
  try {
    accessSync(path);
  } catch (thrown) {
    refuse(code, `cannot load ${path}: ${systemReason(thrown)}`);
  }
}

/**
 * Takes one small training step on a reward that reads every signal. A user's module may crash or
 * hang, and a Python worker may need another machine, so a setup with either takes no step here.
 */
export async function dryRun(base: BaseRecipe, training: TrainerJob): Promise<void> {
  if (isJavaScriptModule(training.env)) expectFile("environment", training.env);
  if (isJavaScriptModule(training.policy)) expectFile("policy", training.policy);
  if (training.graders !== undefined) expectFile("grader", training.graders);
  const { env, policy } = await openLightweight(training.env, training.policy);
  if (!env || !policy || training.graders !== undefined) return;

  const text = `${base.source.text}\nreward all_that_a_search_reads = ${base.meanFormula}`;
  const options = {
    program: loadRecipe({ path: base.source.path, text }).program,
    graders: gradersOf({}),
    backend: await backendFor({}),
    env,
    policy,
    settings: { ...training.settings, groups: 1, rounds: 1 },
    params: {},
    seed: 0,
  };
  try {
    await withSession(options, (session) => session.step());
  } catch (thrown) {
    // A reward that is not finite is the fault of this one formula, and not of the setup.
    if (RewardError.causesOf(thrown).some(({ code }) => code !== "not_finite")) throw thrown;
  }
}

/** Opens the optimizer once, so that a wrong name or option is reported before anything is written. */
export async function dryRunOptimizer(base: BaseRecipe, settings: SearchSettings): Promise<void> {
  (await openOptimizer(settings, new FormulaSpace(base, settings.steps))).close?.();
}
