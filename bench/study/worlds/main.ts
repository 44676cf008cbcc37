/** `npm run study:worlds`: the embedded policy in the real environments, for `docs/results/real-environments.md`. */

import { availableParallelism } from "node:os";
import { Limiter } from "../../../src/runtime/scoring/limiter.js";
import { estimate, rewrite, shown, table } from "../writing.js";
import { searchIn, trainMethods, type Rows } from "./pieces.js";
import { SEEDS, WORLDS, type World } from "./worlds.js";

const cores = new Limiter(availableParallelism());

async function tableOf(world: World): Promise<string> {
  const pieces = await Promise.all([
    cores.run(() => trainMethods(world)),
    ...(world.isSearched ? SEEDS : []).map((seed) => cores.run(() => searchIn(world, seed))),
  ]);
  const rows: Rows = {};
  for (const [title, found] of pieces.flatMap((piece) => Object.entries(piece))) {
    (rows[title] ??= []).push(...found);
  }
  const cells = Object.entries(rows).map(([title, runs]) => {
    const each = world.splits.map((split) => runs.map((success) => 100 * success[split]!));
    const seeds = each[0]!.map((value) => value.toFixed(0)).join(", ");
    return [title, ...each.map((values) => shown(estimate(values), 0)), seeds];
  });
  return table(["Reward", ...world.splits, `Each seed, on ${world.splits[0]}`], cells);
}

await rewrite("docs/results/real-environments.md", await Promise.all(WORLDS.map(tableOf)));
