/** Finds in a moment what every trial would run into, and shows it in the user's own file. */

import { accessSync } from "node:fs";
import { compile } from "../api/compile.js";
import { loadProgram } from "../api/program.js";
import type { Code } from "../base/codes.js";
import { refuse, RewardError } from "../base/diagnostic.js";
import { systemReason } from "../base/files/reasons.js";
import { isModule } from "../trainer/naming.js";
import { Parts } from "../trainer/parts.js";
import { needsWorker } from "../trainer/shipped.js";
import { Trainer } from "../trainer/trainer.js";
import type { Choices } from "./choices.js";
import type { Base } from "./space/base.js";
import { wordsOf } from "./space/words.js";
import { openOptimizer } from "./strategies/opening.js";
import type { Training } from "./trial/job.js";

function expectFile(code: Code, path: string): void {
  try {
    accessSync(path);
  } catch (thrown) {
    refuse(code, `cannot load ${path}: ${systemReason(thrown)}`);
  }
}

/** A user's module may crash or hang, and a worker may need another node. Only trials run those. */
export async function rehearse(
  base: Base,
  { env, policy, graders, settings }: Training,
): Promise<void> {
  const [parts, isLight] = [
    new Parts(),
    (name: string): boolean => !isModule(name) && !needsWorker(name),
  ];
  if (isModule(env)) expectFile("environment", env);
  if (isModule(policy)) expectFile("policy", policy);
  if (graders !== undefined) expectFile("grader", graders);
  const environment = isLight(env) && (await parts.environment(env, 0));
  const agent = isLight(policy) && (await parts.policy(policy, 0));
  if (!environment || !agent || graders !== undefined) return;

  const { path } = base.source;
  const text = `${base.source.text}\nreward all_that_a_search_reads = ${base.meanFormula}`;
  const trainer = new Trainer({
    program: loadProgram({ path, text }),
    recipe: await compile(text, { path }),
    settings: { ...settings, groups: 1, rounds: 1 },
    params: {},
    environment,
    policy: agent,
    seed: 0,
  });
  try {
    await trainer.step();
  } catch (thrown) {
    if (RewardError.causesOf(thrown).some(({ code: rule }) => rule !== "not_finite")) throw thrown;
  }
}

export async function rehearseOptimizer(base: Base, choices: Choices): Promise<void> {
  (await openOptimizer(choices, wordsOf(base, choices.steps))).close?.();
}
