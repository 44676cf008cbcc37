/** The real environments, through their own packages. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Environment } from "../../src/trainer/environment.js";
import { train } from "../../src/trainer/index.js";
import { dataPath } from "../data/published.js";
import { folderWith } from "../support/scoring.js";
import { askPython, openPlugins } from "./support.js";

const RECIPE = `use agent goal = agent.success reward r = agent.success + 0.1 * agent.score
  metric progress = sum(agent.progress per episode) - agent.score metric valid = mean(agent.valid per episode)`;

/** Side by side, as in training. Gives the scores at which each game made progress. */
async function walk(environment: Environment, tasks: readonly unknown[], paths: string[][]) {
  const walks = paths.map(async (path, index) => {
    const game = await environment.reset(tasks[index], 0);
    expect(game.instruction).toMatch(/\w+ \w+/);
    expect(await game.step("frobnicate")).toMatchObject({ valid: false, done: false });
    const outcomes = [];
    for (const action of path) if (!outcomes.at(-1)?.done) outcomes.push(await game.step(action));
    expect(outcomes.at(-1)).toMatchObject({ success: true, done: true, score: 1, valid: true });
    return outcomes.filter(({ progress }) => progress > 0).map(({ score }) => score);
  });
  return Promise.all(walks);
}

/** Repeats a walk that was recorded in the package itself. Its first entry is the game's start. */
async function expectWalk(environment: Environment, task: unknown, [[, start], ...steps]) {
  const game = await environment.reset(task, 0);
  expect(game).toMatchObject(start);
  for (const [action, outcome] of steps) expect(await game.step(action)).toMatchObject(outcome);
}

async function expectTraining(environment: Environment) {
  expect(environment.maxTotals).toEqual({ progress: 1 });
  const history = [];
  const env = { ...environment, reset: environment.reset.bind(environment), maxSteps: 6 };
  const splits = { train: environment.splits.train.slice(0, 1) };
  const options = { steps: 2, groups: 1, groupSize: 2, onStep: (found) => history.push(found) };
  await train(RECIPE, { env: { ...env, splits }, ...options });
  expect(history).toHaveLength(2);
  for (const { metrics } of history) {
    expect(metrics.progress).toBeCloseTo(0, 12);
    expect(metrics.valid).toBeGreaterThan(0.5);
  }
}

const sizesOf = ({ splits }: Environment) =>
  Object.fromEntries(Object.entries(splits).map(([name, tasks]) => [name, tasks.length]));

test("TextWorldExpress", async () => {
  const environment = await openPlugins().environment("textworld-express", 0);
  expect(sizesOf(environment)).toEqual({ train: 1000, warmup: 32, validation: 100, test: 100 });
  const paths = askPython("gold.py", ["textworld-express", [0, 1, 2]]);
  for (const scores of await walk(environment, environment.splits.train, paths)) {
    expect(scores.length).toBeGreaterThan(3);
  }
  await expectTraining(environment);
});

test("TextWorldExpress's games are the package's, whatever the cache answers or replays", async () => {
  const games = [
    ["twc", "numLocations=1+numItemsToPutAway=2+includeDoors=0"],
    ["twc", "numLocations=3+numItemsToPutAway=3+includeDoors=1+limitInventorySize=1"],
    ["coin", "numLocations=4+numDistractorItems=4+includeDoors=1+limitInventorySize=1"],
    ["cookingworld", ""],
  ];
  const played = askPython("express_walks.py", [games, 3, 20, 25]);
  for (const [at, [name, params]] of games.entries()) {
    const spec = `textworld-express:${name}${params && `,params=${params}`}`;
    const environment = await openPlugins().environment(spec, 0);
    for (const walks of played[at]) {
      const tasks = environment.splits.train;
      await Promise.all(walks.map((steps, task) => expectWalk(environment, tasks[task], steps)));
    }
  }
});

test("TextWorldExpress recognizes a state, and takes a turn of any size", async () => {
  const environment = await openPlugins().environment("textworld-express:twc", 0);
  const [task] = environment.splits.train;
  const [first, second] = [await environment.reset(task, 0), await environment.reset(task, 0)];
  const take = first.commands.find((command) => command.startsWith("take"));
  await first.step("inventory");
  const outcomes = [await first.step(take), await second.step(take)];
  expect(outcomes[0].state).toBe(outcomes[1].state);
  const long = await Promise.all([first.step("a".repeat(1e6)), second.step("b".repeat(1e6))]);
  expect(long).toMatchObject([{ valid: false }, { valid: false }]);
});

test.each([
  ["chess", /chess/],
  ["twc,params=numLocations", /cannot read the parameters `numLocations`/],
])("TextWorldExpress refuses %s", async (game, message) => {
  await expect(openPlugins().environment(`textworld-express:${game}`, 0)).rejects.toThrow(message);
});

test("ScienceWorld", async () => {
  const environment = await openPlugins().environment("scienceworld:find-plant,games=1", 0);
  const [scores] = await walk(
    environment,
    environment.splits.train,
    askPython("gold.py", ["scienceworld", [0]]),
  );
  expect(scores.length).toBeGreaterThan(2);
  await expectTraining(environment);
});

test("TextWorld's cooking games", async () => {
  const cache = folderWith();
  vi.stubEnv("XDG_CACHE_HOME", cache);
  const environment = await openPlugins().environment("textworld", 0);
  vi.unstubAllEnvs();
  await expectTraining(environment);

  const made = readdirSync(cache, { recursive: true, encoding: "utf8" });
  const { metadata } = JSON.parse(
    readFileSync(
      join(
        cache,
        made.find((name) => name.endsWith(".json")),
      ),
      "utf8",
    ),
  );
  const [scores] = await walk(environment, environment.splits.train, [
    ["save", "quit", ...metadata.walkthrough],
  ]);
  expect(scores.length).toBe(metadata.max_score);
});

test("ALFWorld", async () => {
  const root = folderWith();
  execFileSync("tar", ["-xf", dataPath("alfworld-games/games.tar.xz"), "-C", root]);
  const parts = openPlugins();
  const environment = await parts.environment(`alfworld:${root}`, 0);
  expect(sizesOf(environment)).toMatchObject({
    train: 102,
    validation: 25,
    L0: 91,
    L1: 96,
    L2: 38,
  });
  await expectTraining(environment);

  // Only in this fold do the walkthroughs have the names that a player sees.
  const folder = join(root, "json_2.1.1/valid_seen");
  const games = readdirSync(folder)
    .sort()
    .flatMap((name) =>
      readdirSync(join(folder, name))
        .sort()
        .map((trial) => join(name, trial)),
    );
  const chosen = ["look_at", "pick_heat", "pick_two"].map((type) =>
    games.findLastIndex((name) => name.startsWith(type)),
  );
  const paths = chosen.map(
    (at) => JSON.parse(readFileSync(join(folder, games[at], "game.tw-pddl"), "utf8")).walkthrough,
  );
  const whole = await parts.environment(`alfworld:${root},types=6`, 0);
  const tasks = chosen.map((at) => whole.splits.L0[at]);
  expect(await walk(whole, tasks, paths)).toEqual([
    [1 / 3, 2 / 3, 1],
    [0.5, 1],
    [0.5, 1],
  ]);

  // Both detours leave the book on the dresser, but after the second `look` lists it.
  const [take, back] = [
    ["go to drawer 1", "take book 1 from dresser 1"],
    ["move book 1 to dresser 1", "look"],
  ];
  const viaDrawer = ["move book 1 to drawer 1", "take book 1 from drawer 1"];
  const openings = paths.map((path) => [path, ["help", "frobnicate", ...path.slice(0, -1)]]);
  openings[0].push([...take, ...back], [...take, ...viaDrawer, ...back]);
  const files = chosen.map((at) => join(folder, games[at], "game.tw-pddl"));
  const played = askPython("alfworld_walks.py", [
    files.map((file, at) => [file, openings[at]]),
    12,
  ]);
  for (const [at, walks] of played.entries()) {
    for (const steps of walks) await expectWalk(whole, tasks[at], steps);
  }
});
