/** A trial in rewardc's own trainer. */

import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { backendFor } from "../../api/compile.js";
import { importGraders } from "../../api/modules.js";
import { loadProgram } from "../../api/program.js";
import { makeRecipe } from "../../api/recipe.js";
import { gradersOf } from "../../api/source.js";
import { RewardError } from "../../base/diagnostic.js";
import { replaceFile } from "../../base/files/writing.js";
import { testedSplits, type Environment } from "../../trainer/environment.js";
import { loadPolicy, Parts, savePolicy } from "../../trainer/parts.js";
import { needsWorker } from "../../trainer/shipped.js";
import { Trainer } from "../../trainer/trainer.js";
import { trialFolder, type Job, type Result, type Training } from "./job.js";

const CHECKPOINT = "policy.bin";

/** An environment in a worker serves all the trials of this process, and keeps what it has cached. */
let lasting: Environment | undefined;

export async function trainOn(job: Job, training: Training): Promise<Result> {
  const parts = new Parts();
  try {
    return await trainWith(parts, job, training);
  } finally {
    await parts.close();
  }
}

async function trainWith(parts: Parts, job: Job, training: Training): Promise<Result> {
  const { source, seed, start } = job;
  const path = join(job.folder, "candidate.reward");
  const environment = needsWorker(training.env)
    ? (lasting ??= await new Parts().environment(training.env, seed))
    : await parts.environment(training.env, seed);
  const policy = await parts.policy(training.policy, seed);
  if (start) await loadPolicy(policy, readFileSync(join(trialFolder(job, start), CHECKPOINT)));
  const { graderTimeout } = training;
  const graders = gradersOf({ graders: await importGraders(training.graders), graderTimeout });
  const program = loadProgram({ path, text: source });
  const trainer = new Trainer({
    program,
    recipe: makeRecipe({ program, graders }, await backendFor({ threads: 1 })),
    settings: training.settings,
    params: {},
    environment,
    policy,
    seed,
  });

  const splits = new Set([
    "validation",
    ...(job.split === "test" ? testedSplits(environment) : []),
  ]);
  const scores = Object.fromEntries([...splits].map((split) => [split, 0]));
  try {
    while (trainer.progress.steps < job.steps) await trainer.step();
  } catch (thrown) {
    const cause = RewardError.causesOf(thrown).find(({ code: rule }) => rule === "not_finite");
    if (cause) return { status: "not_finite", scores, reason: `not_finite: ${cause.message}` };
    throw thrown;
  }
  graders.expectWorked();
  for (const split of splits) {
    scores[split] = await trainer.evaluate(
      Object.hasOwn(environment.splits, split) ? split : "train",
    );
  }

  if (job.keeps) {
    const folder = trialFolder(job, job.name);
    mkdirSync(folder, { recursive: true });
    replaceFile(join(folder, CHECKPOINT), [await savePolicy(policy)]);
  }
  return { status: "scored", scores };
}
