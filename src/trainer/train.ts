/** One whole run: the check, the training, the tests, and what is written of them. */

import { basename } from "node:path";
import { backendFor, type CompileOptions } from "../api/compile.js";
import { expectKeys, expectRecord, expectText, expectTypes, expectWhole } from "../api/options.js";
import { makeRecipe } from "../api/recipe.js";
import { expectSound } from "../api/soundness.js";
import { openSource } from "../api/source.js";
import { refuse } from "../base/diagnostic.js";
import { testedSplits, type Environment } from "./environment.js";
import type { Listener } from "./metrics.js";
import { nameOfPart } from "./naming.js";
import { Parts } from "./parts.js";
import type { Policy } from "./policy.js";
import { RunFolder } from "./run/folder.js";
import { filesOf, newPlan, resumedPlan } from "./run/plan.js";
import { renderReport } from "./run/report.js";
import { Run } from "./run/run.js";
import { SETTING_NAMES, settingsIn, type Settings } from "./settings.js";

export interface TrainOptions
  extends
    Pick<CompileOptions, "path" | "backend" | "graders" | "concurrency" | "graderTimeout">,
    Partial<Settings>,
    Listener {
  /** A name such as `household`, the path of a module, or the environment itself. */
  readonly env: string | Environment;
  /** Likewise. Default: `embedded`. */
  readonly policy?: string | Policy;
  /** Default: 100. */
  readonly steps?: number;
  /** Default: 0. */
  readonly seed?: number;
  readonly params?: Readonly<Record<string, number>>;
  /** Train even on a recipe in which the checker finds an error. */
  readonly unchecked?: boolean;
  /** The run's folder. Without one, nothing is written. */
  readonly out?: string;
  /** Go on with the run in `out`, if it has one. */
  readonly resume?: boolean;
}

export interface Summary {
  readonly steps: number;
  readonly episodes: number;
  /** For each split but `train` and `warmup`, the share that the likeliest actions solve. */
  readonly success: Readonly<Record<string, number>>;
}

const OPTIONS = [
  ...["path", "backend", "graders", "concurrency", "graderTimeout", "env", "policy", "steps"],
  ...[
    "seed",
    "params",
    "unchecked",
    "out",
    "resume",
    "onStep",
    "onWarning",
    "signal",
    ...SETTING_NAMES,
  ],
];

const TYPES = {
  unchecked: "boolean",
  resume: "boolean",
  onStep: "function",
  onWarning: "function",
};

export async function train(source: string, options: TrainOptions): Promise<Summary> {
  expectKeys(options, "train", OPTIONS);
  const {
    path = "<recipe>",
    env,
    policy = "embedded",
    seed,
    steps,
    params = {},
    out,
    resume = false,
  } = options;
  expectWhole(seed, "seed", 0);
  expectWhole(steps, "steps", 1);
  expectTypes(options, TYPES);
  expectRecord(params, "`params`");
  if (out !== undefined) expectText(out, "folder `out`");
  else if (resume) refuse("usage", "`resume` needs `out`, the folder of the run");

  const { specification, graders } = openSource(source, options);
  const { program } = specification;
  const recipe = makeRecipe({ program, graders }, await backendFor(options));
  const names = { env: nameOfPart(env), policy: nameOfPart(policy) };
  const wishes = {
    files: filesOf(program),
    ...names,
    seed,
    steps,
    params,
    settings: settingsIn(options),
  };

  const folder = out === undefined ? undefined : new RunFolder(out, resume);
  const parts = new Parts();
  const cancelGraders = (): void => graders.cancel(options.signal!.reason);
  options.signal?.addEventListener("abort", cancelGraders);
  try {
    const stored = folder?.readPlan();
    const plan = stored ? resumedPlan(stored, wishes, folder!.planPath) : newPlan(wishes);
    if (!options.unchecked) {
      for (const warning of expectSound(specification, plan.params)) {
        options.onWarning?.(warning);
      }
    }

    const environment = await parts.environment(env, plan.seed);
    const setup = {
      ...plan,
      program,
      recipe,
      environment,
      policy: await parts.policy(policy, plan.seed),
    };
    const run = new Run(setup, plan, folder, options);
    await run.complete();
    graders.expectWorked();

    const success: [string, number][] = [];
    for (const split of testedSplits(environment)) {
      success.push([split, await run.trainer.evaluate(split)]);
    }
    const summary = { ...run.trainer.progress, success: Object.fromEntries(success) };
    folder?.finish(summary, renderReport(basename(path), plan, run.state, summary.success));
    return summary;
  } finally {
    options.signal?.removeEventListener("abort", cancelGraders);
    folder?.release();
    await parts.close();
  }
}
