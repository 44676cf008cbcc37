/**
 * The runs and searches of the study. Finished ones are cached in a folder, and are not run again.
 */

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { search, type Summary } from "rewardc/search";
import { replaceFile } from "../../../src/base/files/writing.js";
import { train, type Environment } from "../../../src/trainer/index.js";
import { Plugins } from "../../../src/trainer/plugins.js";
import type { World } from "./worlds.js";

const FOLDER = "runs/worlds-study";

/** The success rate on each split. */
export type Success = Readonly<Record<string, number>>;
/** The result of each seed, by the title of its row. */
export type Rows = Record<string, Success[]>;

export async function cached<Value>(name: string, compute: () => Promise<Value>): Promise<Value> {
  const path = join(FOLDER, `${name}.json`);
  if (!existsSync(path)) {
    const start = performance.now();
    const value = await compute();
    mkdirSync(FOLDER, { recursive: true });
    replaceFile(path, [JSON.stringify(value)]);
    console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`);
  }
  return JSON.parse(readFileSync(path, "utf8")) as Value;
}

/** All runs share one environment, and so its transition cache. */
export async function trainMethods({ name, env, steps, methods, seeds }: World): Promise<Rows> {
  const [plugins, rows] = [new Plugins(), {} as Rows];
  let environment: Environment | undefined;
  try {
    for (let seed = 0; seed < seeds; seed++) {
      for (const [recipe, title] of Object.entries(methods)) {
        const { success } = await cached(`${name}-${recipe}-${seed}`, async () => {
          const path = `recipes/${recipe}.reward`;
          environment ??= await plugins.environment(env, 0);
          return train(readFileSync(path, "utf8"), { path, env: environment, steps, seed });
        });
        (rows[title] ??= []).push(success);
      }
    }
    return rows;
  } finally {
    await plugins.close();
  }
}

export const searchFolderOf = ({ name }: World, seed: number): string =>
  join(FOLDER, `${name}-search-${seed}`);

/** The search uses one worker, so that all its trials share a transition cache. */
export function summaryOf(world: World, seed: number): Promise<Summary> {
  const { name, env, steps } = world;
  const out = searchFolderOf(world, seed);
  return cached(`${name}-search-${seed}`, () =>
    search({ env, steps, seed, out, resume: true, workers: 1, timeout: 3600 }),
  );
}

export async function searchIn(world: World, seed: number): Promise<Rows> {
  const { success, baselines } = await summaryOf(world, seed);
  return {
    "The search's winner": [success],
    "Its baseline: outcome only": [baselines.outcome!],
    "Its baseline: mean of the primitives": [baselines.mean!],
  };
}
