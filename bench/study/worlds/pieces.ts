/** The runs and searches of the study. One that has ended is in the folder, and is not run again. */

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { search } from "rewardc/search";
import { replaceFile } from "../../../src/base/files/writing.js";
import { train, type Environment } from "../../../src/trainer/index.js";
import { Parts } from "../../../src/trainer/parts.js";
import { SEARCH, SEEDS, type World } from "./worlds.js";

const FOLDER = "runs/worlds-study";

/** For each split. */
export type Success = Readonly<Record<string, number>>;
/** By the title of a row, one for each seed. */
export type Rows = Record<string, Success[]>;

async function kept<Found>(name: string, find: () => Promise<Found>): Promise<Found> {
  const path = join(FOLDER, `${name}.json`);
  if (!existsSync(path)) {
    const start = performance.now();
    const found = await find();
    mkdirSync(FOLDER, { recursive: true });
    replaceFile(path, [JSON.stringify(found)]);
    console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`);
  }
  return JSON.parse(readFileSync(path, "utf8")) as Found;
}

/** All runs share one environment, and so what it has cached. */
export async function trainMethods({ name, env, steps, methods }: World): Promise<Rows> {
  const [parts, rows] = [new Parts(), {} as Rows];
  let environment: Environment | undefined;
  try {
    for (const seed of SEEDS) {
      for (const [recipe, title] of Object.entries(methods)) {
        const { success } = await kept(`${name}-${recipe}-${seed}`, async () => {
          const path = `recipes/${recipe}.reward`;
          environment ??= await parts.environment(env, 0);
          return train(readFileSync(path, "utf8"), { path, env: environment, steps, seed });
        });
        (rows[title] ??= []).push(success);
      }
    }
    return rows;
  } finally {
    await parts.close();
  }
}

/** On one core, so that all its trials share a cache. */
export async function searchIn({ name, env, steps }: World, seed: number): Promise<Rows> {
  const out = join(FOLDER, `${name}-search-${seed}`);
  const { success, baselines } = await kept(`${name}-search-${seed}`, () =>
    search({ ...SEARCH, env, steps, seed, out, resume: true, workers: 1, timeout: 3600 }),
  );
  return { "Mean of DERL's primitives": [baselines.mean!], "DERL search": [success] };
}
