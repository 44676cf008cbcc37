/**
 * The trainer's interface to the rest of rewardc. `train` and a search's trials both train through
 * it, and the linter lets `src/search` import nothing else from `src/trainer`.
 *
 * A session trains one policy in one environment on one lowered recipe. Its caller decides how long
 * to train, what to evaluate and what to store.
 */

import { makeRecipe } from "../api/recipe.js";
import { isJavaScriptModule } from "../experiment/plugin-spec.js";
import type { Backend } from "../runtime/backends/backend.js";
import { Graders } from "../runtime/graders/graders.js";
import type { Environment } from "./environment.js";
import { Plugins } from "./plugins.js";
import type { Policy } from "./policy.js";
import { needsWorker } from "./shipped.js";
import { surveyOf, type Survey } from "./survey.js";
import { Trainer, type TrainerSetup } from "./trainer.js";

export type { Survey };

export interface SessionOptions extends Pick<
  TrainerSetup,
  "program" | "params" | "seed" | "settings"
> {
  readonly graders: Graders;
  readonly backend: Backend;
  /** A shipped name, the path of a module, or the environment itself. */
  readonly env: string | Environment;
  /** A shipped name, the path of a module, or the policy itself. */
  readonly policy: string | Policy;
  /**
   * Keeps an environment in a Python worker open for this process's later sessions, together with
   * its transition cache.
   */
  readonly reusesWorker?: boolean;
}

/** What a caller may do with an open session. `Trainer` documents each member. */
export type Session = Pick<
  Trainer,
  "progress" | "isUpdating" | "evaluationSplits" | "step" | "evaluate" | "savePolicy" | "loadPolicy"
>;

/** The environments that `reusesWorker` keeps open, by name. Their workers end with this process. */
const reusedEnvironments = new Map<string, Environment>();

async function reusedEnvironment(name: string, seed: number): Promise<Environment> {
  if (!reusedEnvironments.has(name)) {
    reusedEnvironments.set(name, await new Plugins().environment(name, seed));
  }
  return reusedEnvironments.get(name)!;
}

type PluginOptions = Pick<SessionOptions, "env" | "policy" | "seed" | "reusesWorker">;

/** Opens the environment and the policy, calls `use`, and closes whatever it opened by name. */
async function withPlugins<Result>(
  { env, policy, seed, reusesWorker }: PluginOptions,
  use: (environment: Environment, policy: Policy) => Promise<Result>,
): Promise<Result> {
  const plugins = new Plugins();
  try {
    const environment =
      reusesWorker && typeof env === "string" && needsWorker(env)
        ? await reusedEnvironment(env, seed)
        : await plugins.environment(env, seed);
    return await use(environment, await plugins.policy(policy, seed));
  } finally {
    await plugins.close();
  }
}

export async function withSession<Result>(
  options: SessionOptions,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { program, graders, backend, params, seed, settings } = options;
  const recipe = makeRecipe({ program, graders }, backend);
  return withPlugins(options, (environment, policy) =>
    use(new Trainer({ program, recipe, params, environment, policy, seed, settings })),
  );
}

export function survey(options: PluginOptions): Promise<Survey> {
  return withPlugins(options, surveyOf);
}

/**
 * Opens an environment and a policy for a dry run, as far as they are shipped and need no Python.
 * Such plugins hold no resources, so they need no closing. Any other plugin is left undefined.
 */
export async function openLightweight(
  env: string,
  policy: string,
): Promise<{ env: Environment | undefined; policy: Policy | undefined }> {
  const plugins = new Plugins();
  const isLightweight = (name: string): boolean => !isJavaScriptModule(name) && !needsWorker(name);
  return {
    env: isLightweight(env) ? await plugins.environment(env, 0) : undefined,
    policy: isLightweight(policy) ? await plugins.policy(policy, 0) : undefined,
  };
}
