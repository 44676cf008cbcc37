/** `npm run study:worlds`: the embedded policy in the real environments, for `docs/results/real-environments.md`. */

import { availableParallelism } from "node:os";
import { Limiter } from "../../../src/runtime/scoring/limiter.js";
import { estimate, formatEstimate, rewriteTables, table } from "../markdown.js";
import { retrainWinners } from "./retraining.js";
import { searchIn, trainMethods, type Rows } from "./runs.js";
import { WORLDS, type World } from "./worlds.js";

const cores = new Limiter(availableParallelism());

async function tableOf(world: World): Promise<string> {
  const results = await Promise.all([
    cores.run(() => trainMethods(world)),
    ...Array.from({ length: world.searches }, (_, seed) => cores.run(() => searchIn(world, seed))),
  ]);
  if (world.retrainsWinners) results.push(await retrainWinners(world));
  const rows: Rows = {};
  for (const [title, runs] of results.flatMap((result) => Object.entries(result))) {
    (rows[title] ??= []).push(...runs);
  }
  const cells = Object.entries(rows).map(([title, runs]) => {
    const bySplit = world.splits.map((split) => runs.map((success) => 100 * success[split]!));
    const seeds = bySplit[0]!.map((value) => value.toFixed(0)).join(", ");
    return [title, ...bySplit.map((values) => formatEstimate(estimate(values), 0)), seeds];
  });
  return table(["Reward", ...world.splits, `Each, on ${world.splits[0]}`], cells);
}

await rewriteTables("docs/results/real-environments.md", await Promise.all(WORLDS.map(tableOf)));
