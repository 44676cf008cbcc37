/** `npm run study:language`: whether a small pretrained model learns, for `docs/guide/language-models.md`. */

import { readFileSync } from "node:fs";
import { Random } from "../../src/base/random.js";
import { defaultSettingsOf } from "../../src/experiment/settings.js";
import { train, type Environment, type Policy } from "../../src/trainer/index.js";
import { Plugins } from "../../src/trainer/plugins.js";
import { estimate, formatEstimate, rewriteTables, table } from "./markdown.js";

const POLICY = "hf:HuggingFaceTB/SmolLM2-135M-Instruct";
const [SEEDS, STEPS] = [[0, 1, 2], 25];

const THINGS = {
  animals:
    "dog horse tiger rabbit sheep wolf monkey goat bear mouse zebra cat lion fox deer camel cow otter donkey panda",
  objects:
    "hammer spoon ladder pencil chair bucket lamp kettle shovel clock wrench fork table bottle pillow broom knife mirror stapler helmet",
};

type Task = readonly [thing: string, side: string];

const SIDES = ["left", "right"];

/**
 * A sorting task in which only the reward tells which side the animals go to. The test split has
 * unseen things.
 */
function sorting(animalSide: string): Environment<Task> {
  const halfOf = (half: number): Task[] =>
    Object.entries(THINGS).flatMap(([kind, things]) => {
      const side = SIDES.find((name) => (name === animalSide) === (kind === "animals"))!;
      return things
        .split(" ")
        .slice(10 * half, 10 * half + 10)
        .map((thing) => [thing, side] as const);
    });
  return {
    splits: { train: halfOf(0), test: halfOf(1) },
    maxSteps: 1,
    reset: ([thing, side]) => ({
      instruction: "",
      observation: `a ${thing}`,
      commands: SIDES,
      step: (action) => ({ observation: "", commands: [], done: true, success: action === side }),
    }),
  };
}

/** The control: shuffles the advantages among the episodes of each batch. */
function shuffleAdvantages(policy: Policy, seed: number): void {
  const [update, random] = [policy.update.bind(policy), new Random(seed)];
  policy.update = (lessons, settings) => {
    const shuffled = random.shuffled(lessons);
    return update(
      lessons.map((lesson, at) => ({ ...lesson, advantages: shuffled[at]!.advantages })),
      settings,
    );
  };
}

async function successOf(
  side: string,
  seed: number,
  isShuffled: boolean,
  changes: object,
): Promise<number> {
  const plugins = new Plugins();
  try {
    const policy = await plugins.policy(POLICY, seed);
    if (isShuffled) shuffleAdvantages(policy, seed);
    const options = {
      env: sorting(side),
      policy,
      seed,
      steps: STEPS,
      ...defaultSettingsOf(POLICY),
      groups: 8,
      ...changes,
    };
    const { success } = await train(readFileSync("recipes/outcome.reward", "utf8"), options);
    console.error(side, seed, isShuffled ? "shuffled" : changes, success);
    return 100 * success.test!;
  } finally {
    await plugins.close();
  }
}

async function cellsOf(side: string): Promise<string[]> {
  const cells = [(await successOf(side, 0, false, { steps: 1, learningRate: 0 })).toFixed(0)];
  for (const isShuffled of [false, true]) {
    const rates = await Promise.all(SEEDS.map((seed) => successOf(side, seed, isShuffled, {})));
    cells.push(
      `${formatEstimate(estimate(rates), 0)} (${rates.map((value) => value.toFixed(0)).join(", ")})`,
    );
  }
  return cells;
}

// The seeds run in parallel, with one thread each.
process.env.OMP_NUM_THREADS = "1";
const rows = [];
for (const side of SIDES) rows.push([side, ...(await cellsOf(side))]);
const titles = ["Animals go", "Untrained", "Trained", "Trained on shuffled advantages"];
await rewriteTables("docs/guide/language-models.md", [table(titles, rows)], 2);
