/** Finds in a moment what every trial would run into, and shows it in the user's own file. */

import { accessSync } from "node:fs";
import { compile } from "../api/compile.js";
import { loadProgram } from "../api/program.js";
import { refuse, RewardError } from "../parser/diagnostic.js";
import { systemReason } from "../rollouts/files.js";
import { isPath, openEnvironment, openPolicy } from "../trainer/parts.js";
import { Trainer } from "../trainer/trainer.js";
import type { Base } from "./space/base.js";
import type { Training } from "./trial/job.js";

/** A user's module may crash or hang, so here it is only looked for. Trials run it. */
function isModule(rule: string, name: string): boolean {
  if (rule !== "grader" && !isPath(name)) return false;
  try {
    accessSync(name);
    return true;
  } catch (thrown) {
    refuse(rule, `cannot load ${name}: ${systemReason(thrown)}`);
  }
}

export async function rehearse(
  base: Base,
  { env, policy, graders, settings }: Training,
): Promise<void> {
  const environment = isModule("environment", env) ? undefined : await openEnvironment(env, 0);
  const agent = isModule("policy", policy) ? undefined : await openPolicy(policy, 0);
  const hasGraders = graders !== undefined && isModule("grader", graders);
  if (!environment || !agent || hasGraders) return;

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
    if (RewardError.causesOf(thrown).some(({ rule }) => rule !== "not_finite")) throw thrown;
  }
}
