import { describe, expect, test } from "vitest";
import type { Game, Outcome } from "../../src/trainer/index.js";
import { household } from "../../src/trainer/environments/household/household.js";
import { APPLIANCES, type Task } from "../../src/trainer/environments/household/tasks.js";
import { Random } from "../support/random.js";

const world = household();
const start = (task: Task) => world.reset(task, 0) as Game;

/** Solves a task from its texts alone, and takes only commands that are on offer. */
function solve(task: Task): Outcome[] {
  const game = start(task);
  const outcomes: Outcome[] = [];
  const offered = (opening: string) =>
    (outcomes.at(-1) ?? game).commands.find((text) => text.startsWith(opening));
  const act = (opening: string) => {
    expect(offered(opening), opening).toBeDefined();
    outcomes.push(game.step(offered(opening)!) as Outcome);
  };
  const visit = (place: string) => {
    if (offered(`go to ${place}`)) act(`go to ${place}`);
    if (outcomes.at(-1)!.observation.endsWith("is closed.")) act("open");
  };

  const places = game.commands.flatMap((text) => /^go to (.*)/.exec(text)?.[1] ?? []);
  for (const thing of task.kind === "place two"
    ? [1, 2].map((n) => `${task.thing} ${n}`)
    : [task.thing]) {
    places.find((place) => (visit(place), offered(`take ${thing} `)));
    act(`take ${thing} `);
    if (task.kind in APPLIANCES) {
      visit(APPLIANCES[task.kind]);
      for (const verb of ["put", task.kind, "take"]) act(`${verb} ${thing} `);
    }
    visit(task.destination);
    act(task.kind === "examine" ? "examine" : "put");
  }
  return outcomes;
}

test.each(Object.keys(world.splits))(
  "every task of %s can be solved, and its progress adds up to 1",
  (split) => {
    for (const task of world.splits[split]) {
      const outcomes = solve(task);
      expect(outcomes.length).toBeLessThan(world.maxSteps);
      expect(outcomes.findIndex(({ done }) => done)).toBe(outcomes.length - 1);
      expect(outcomes.at(-1)).toMatchObject({ success: true, score: 1 });
      expect(outcomes.reduce((sum, { progress }) => sum + (progress as number), 0)).toBeCloseTo(1);
    }
  },
);

describe("the splits", () => {
  const { train, L0, L1, L2, validation } = world.splits;
  const setOf = (tasks: readonly Task[], key: (task: Task) => unknown) => new Set(tasks.map(key));
  const variant = ({ thing, destination }: Task) => `${thing} ${destination}`;

  test("share no room", () => {
    const all = Object.values(world.splits).flat();
    expect(setOf(all, ({ seed }) => seed).size).toBe(all.length);
  });

  test("L1 has no trained variant, and L0 and validation only those", () => {
    const trained = setOf(train, variant);
    expect(L1.filter((task) => trained.has(variant(task)))).toEqual([]);
    expect([...L0, ...validation].filter((task) => !trained.has(variant(task)))).toEqual([]);
  });

  test("L2 has the two kinds that are never trained", () => {
    expect(setOf(train, ({ kind }) => kind)).toEqual(
      new Set(["place", "examine", "clean", "heat"]),
    );
    expect(setOf(L2, ({ kind }) => kind)).toEqual(new Set(["cool", "place two"]));
  });
});

test("games of one task do not touch each other, and a subgoal counts once", () => {
  const random = new Random(1);
  for (const task of [...world.splits.train.slice(0, 40), ...world.splits.L2.slice(0, 20)]) {
    const [game, twin, bystander] = [start(task), start(task), start(task)];
    let [commands, score, done] = [game.commands, 0, false];
    for (let turn = 0; turn < 300 && !done; turn++) {
      const action = random.pick(commands);
      const outcome = game.step(action) as Outcome;
      bystander.step(random.pick(bystander.commands));
      expect(twin.step(action)).toEqual(outcome);
      expect((score += outcome.progress as number)).toBeCloseTo(outcome.score as number);
      expect(outcome.score === 1).toBe(outcome.success);
      ({ commands, done } = outcome);
    }
  }
});

test("a command that is not on offer is invalid, and changes nothing", () => {
  const game = start(world.splits.train[0]);
  const { commands } = game;
  expect(game.step("win")).toMatchObject({ valid: false, progress: 0, done: false, commands });
});
