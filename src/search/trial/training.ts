/** Runs a trial with rewardc's own trainer. */

import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { backendFor } from "../../api/compile.js";
import { importGraders } from "../../api/modules.js";
import { loadRecipe } from "../../api/program.js";
import { gradersOf } from "../../api/source.js";
import { RewardError } from "../../base/diagnostic.js";
import { replaceFile } from "../../base/files/writing.js";
import { withSession, type Session, type SessionOptions } from "../../trainer/session.js";
import { trialFolder, type Job, type TrainerJob, type TrialResult } from "./job.js";

const CHECKPOINT = "policy.bin";

export async function trainOn(job: Job, training: TrainerJob): Promise<TrialResult> {
  const { env, policy, settings, graderTimeout } = training;
  const graders = gradersOf({ graders: await importGraders(training.graders), graderTimeout });
  const { program } = loadRecipe({ path: join(job.folder, "candidate.reward"), text: job.source });
  const backend = await backendFor({ threads: 1 });
  return withSession(
    {
      program,
      graders,
      backend,
      env,
      policy,
      settings,
      params: {},
      seed: job.seed,
      reusesWorker: true,
    },
    (session) => trainAndScore(session, job, graders),
  );
}

async function trainAndScore(
  session: Session,
  job: Job,
  graders: SessionOptions["graders"],
): Promise<TrialResult> {
  if (job.start) {
    await session.loadPolicy(readFileSync(join(trialFolder(job, job.start), CHECKPOINT)));
  }
  const { evaluationSplits } = session;
  const splits = new Set(["validation", ...(job.split === "test" ? evaluationSplits : [])]);
  // These zeros are the result if the reward turns out not to be finite.
  const scores = Object.fromEntries([...splits].map((split) => [split, 0]));
  try {
    while (session.progress.steps < job.steps) await session.step();
  } catch (thrown) {
    const cause = RewardError.causesOf(thrown).find(({ code }) => code === "not_finite");
    if (cause) return { status: "not_finite", scores, reason: `not_finite: ${cause.message}` };
    throw thrown;
  }
  graders.expectWorked();
  for (const split of splits) {
    // An environment without a validation split is scored on its training tasks.
    scores[split] = await session.evaluate(evaluationSplits.includes(split) ? split : "train");
  }

  if (job.savesCheckpoint) {
    const folder = trialFolder(job, job.name);
    mkdirSync(folder, { recursive: true });
    replaceFile(join(folder, CHECKPOINT), [await session.savePolicy()]);
  }
  return { status: "scored", scores };
}
