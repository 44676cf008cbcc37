/** `npm run study:language`: whether a small pretrained model learns, for `docs/language-models.md`. */

import { readFileSync } from "node:fs";
import { train, type Environment, type Policy } from "../../src/trainer/index.js";
import { Parts } from "../../src/trainer/parts.js";
import { Random } from "../../src/trainer/random.js";
import { defaultSettingsOf } from "../../src/trainer/settings.js";
import { estimate, rewrite, shown, table } from "./writing.js";

const POLICY = "hf:HuggingFaceTB/SmolLM2-135M-Instruct";
const [SEEDS, STEPS] = [[0, 1, 2], 25];

const THINGS = {
  left: "dog horse tiger rabbit sheep wolf monkey goat bear mouse zebra cat lion fox deer camel cow otter donkey panda",
  right:
    "hammer spoon ladder pencil chair bucket lamp kettle shovel clock wrench fork table bottle pillow broom knife mirror stapler helmet",
};

type Task = readonly [thing: string, side: string];

const halfOf = (half: number): Task[] =>
  Object.entries(THINGS).flatMap(([side, things]) =>
    things
      .split(" ")
      .slice(10 * half, 10 * half + 10)
      .map((thing) => [thing, side] as const),
  );

/** Nothing says that animals go left. The test has other things than training. */
const sorting: Environment<Task> = {
  splits: { train: halfOf(0), test: halfOf(1) },
  maxSteps: 1,
  reset: ([thing, side]) => ({
    instruction: "",
    observation: `a ${thing}`,
    commands: Object.keys(THINGS),
    step: (action) => ({ observation: "", commands: [], done: true, success: action === side }),
  }),
};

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

async function successOf(seed: number, isShuffled: boolean, changes: object): Promise<number> {
  const parts = new Parts();
  try {
    const policy = await parts.policy(POLICY, seed);
    if (isShuffled) shuffling(policy, seed);
    const options = {
      env: sorting,
      policy,
      seed,
      steps: STEPS,
      ...defaultSettingsOf(POLICY),
      groups: 8,
      ...changes,
    };
    const { success } = await train(readFileSync("recipes/outcome.reward", "utf8"), options);
    console.error(seed, isShuffled ? "shuffled" : changes, success);
    return 100 * success.test!;
  } finally {
    await parts.close();
  }
}

async function rowOf(title: string, isShuffled: boolean): Promise<string[]> {
  const found = await Promise.all(SEEDS.map((seed) => successOf(seed, isShuffled, {})));
  return [title, shown(estimate(found), 0), found.map((value) => value.toFixed(0)).join(", ")];
}

// The seeds run side by side.
process.env.OMP_NUM_THREADS = "1";
const untrained = await successOf(0, false, { steps: 1, learningRate: 0 });
const rows = [
  ["Untrained", untrained.toFixed(0), ""],
  await rowOf("Trained", false),
  await rowOf("Trained on shuffled advantages", true),
];
await rewrite(
  "docs/language-models.md",
  [table(["Model", "Success on new things", "Each seed"], rows)],
  2,
);
