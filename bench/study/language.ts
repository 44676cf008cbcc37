/** `npm run study:language`: whether a small pretrained model learns, for `docs/guide/language-models.md`. */

import { readFileSync } from "node:fs";
import { Random } from "../../src/base/random.js";
import { train, type Environment, type Policy } from "../../src/trainer/index.js";
import { Parts } from "../../src/trainer/parts.js";
import { defaultSettingsOf } from "../../src/trainer/settings.js";
import { estimate, rewrite, shown, table } from "./writing.js";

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

/** Nothing says which side the animals go to. The test has other things than training. */
function sorting(ofAnimals: string): Environment<Task> {
  const halfOf = (half: number): Task[] =>
    Object.entries(THINGS).flatMap(([kind, things]) => {
      const side = SIDES.find((found) => (found === ofAnimals) === (kind === "animals"))!;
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

function shuffling(policy: Policy, seed: number): void {
  const [update, random] = [policy.update.bind(policy), new Random(seed)];
  policy.update = (lessons, settings) => {
    const dealt = random.shuffled(lessons);
    return update(
      lessons.map((lesson, at) => ({ ...lesson, advantages: dealt[at]!.advantages })),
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
  const parts = new Parts();
  try {
    const policy = await parts.policy(POLICY, seed);
    if (isShuffled) shuffling(policy, seed);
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
    await parts.close();
  }
}

async function cellsOf(side: string): Promise<string[]> {
  const cells = [(await successOf(side, 0, false, { steps: 1, learningRate: 0 })).toFixed(0)];
  for (const isShuffled of [false, true]) {
    const found = await Promise.all(SEEDS.map((seed) => successOf(side, seed, isShuffled, {})));
    cells.push(
      `${shown(estimate(found), 0)} (${found.map((value) => value.toFixed(0)).join(", ")})`,
    );
  }
  return cells;
}

// The seeds run side by side.
process.env.OMP_NUM_THREADS = "1";
const rows = [];
for (const side of SIDES) rows.push([side, ...(await cellsOf(side))]);
const titles = ["Animals go", "Untrained", "Trained", "Trained on shuffled advantages"];
await rewrite("docs/guide/language-models.md", [table(titles, rows)], 2);
