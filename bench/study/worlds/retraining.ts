/**
 * Trains each search's winner and the outcome alone on more seeds. A search tests on only three,
 * whose noise widens the interval over the searches.
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { backendFor } from "../../../src/api/compile.js";
import { loadRecipe } from "../../../src/api/program.js";
import { gradersOf } from "../../../src/api/source.js";
import { meansOf } from "../../../src/experiment/means.js";
import { DEFAULT_SETTINGS as settings } from "../../../src/experiment/settings.js";
import { DEFAULTS } from "../../../src/search/settings.js";
import type { Environment } from "../../../src/trainer/index.js";
import { Plugins } from "../../../src/trainer/plugins.js";
import { withSession } from "../../../src/trainer/session.js";
import { cached, searchFolderOf, summaryOf, type Rows, type Success } from "./runs.js";
import type { World } from "./worlds.js";

const SEEDS_PER_SEARCH = 5;

/** A run is limited by its episodes, as in a search, so that `keep` buys no more of them. */
async function trainOn(
  env: Environment,
  world: World,
  path: string,
  seed: number,
): Promise<Success> {
  const { program } = loadRecipe({ path, text: readFileSync(path, "utf8") });
  const [graders, backend] = [gradersOf({}), await backendFor({ threads: 1 })];
  const options = {
    program,
    graders,
    backend,
    env,
    policy: "embedded",
    settings,
    params: {},
    seed,
  };
  return withSession(options, async (session) => {
    const episodes = world.steps * settings.groups * settings.groupSize;
    while (session.progress.episodes < episodes) await session.step();
    const success: Record<string, number> = {};
    for (const split of world.splits) success[split] = await session.evaluate(split);
    return success;
  });
}

export async function retrainWinners(world: World): Promise<Rows> {
  const [plugins, rows] = [new Plugins(), {} as Rows];
  let environment: Environment | undefined;
  try {
    for (let search = 0; search < world.searches; search++) {
      const { success, baselines } = await summaryOf(world, search);
      const recipes = [
        ["The winner", join(searchFolderOf(world, search), "best.reward"), success],
        ["Outcome only", "recipes/outcome.reward", baselines.outcome!],
      ] as const;
      for (const [title, path, tested] of recipes) {
        const runs = await cached(`${world.name}-retrained-${search}-${title}`, async () => {
          environment ??= await plugins.environment(world.env, 0);
          const results: Success[] = [];
          for (let at = 0; at < SEEDS_PER_SEARCH; at++) {
            results.push(await trainOn(environment, world, path, SEEDS_PER_SEARCH * search + at));
          }
          return results;
        });
        const all = [...runs, ...new Array<Success>(DEFAULTS.freshSeeds).fill(tested)];
        (rows[`${title}, on ${all.length} seeds for each search`] ??= []).push(meansOf(all));
      }
    }
    return rows;
  } finally {
    await plugins.close();
  }
}
