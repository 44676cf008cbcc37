import { InvalidArgumentError, Option, type Command } from "commander";
import { recipeText } from "../api/loader.js";
import { importGraders } from "../api/modules.js";
import type { TrainOptions } from "../trainer/index.js";
import { DEFAULT_SETTINGS, type Settings } from "../trainer/settings.js";
import { writeOutput } from "./files.js";
import { Progress, renderSummary } from "./progress.js";
import { backendOption, gradersOption } from "./scoring-options.js";
import { parseWhole, setOption } from "./settings.js";

type Flags = Omit<TrainOptions, "graders" | "params"> & {
  readonly graders?: string;
  readonly set?: Record<string, number>;
};

const SETTINGS: Readonly<Record<keyof Settings, string>> = {
  groups: "tasks in a batch",
  groupSize: "episodes of each task",
  rounds: "the most batches that a step samples for `keep`",
  learningRate: "the optimizer's step size",
  epochs: "passes over each batch",
  minibatches: "updates in each pass",
  clipLow: "how far below 1 the ratio is clipped",
  clipHigh: "how far above 1 the ratio is clipped",
  kl: "the weight of the KL term",
  discount: "of the returns that a critic learns",
};

export function addTrain(program: Command): void {
  const command = program
    .command("train")
    .description("train a policy on a recipe")
    .argument("<recipe>", "a .reward file")
    .requiredOption("--env <name>", "household, or a JavaScript module such as ./mine.js")
    .option("--policy <name>", "embedded, which is the default, or a module")
    .option("--steps <n>", "training steps (default: 100)", parseWhole)
    .option("--seed <n>", "one seed gives one run (default: 0)", parseWhole)
    .option("--out <folder>", "where to keep metrics, checkpoints and the report")
    .option("--resume", "go on with the run in that folder")
    .option("--unchecked", "train even if the checker finds an error")
    .addOption(setOption())
    .addOption(backendOption())
    .addOption(gradersOption())
    .action(run);
  for (const [name, meaning] of Object.entries(SETTINGS)) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const help = `${meaning} (default: ${DEFAULT_SETTINGS[name as keyof Settings]})`;
    command.addOption(new Option(`--${flag} <n>`, help).argParser(parseNumber));
  }
}

async function run(
  path: string,
  { graders, set, ...flags }: Flags,
  command: Command,
): Promise<void> {
  if (flags.resume && flags.out === undefined) command.error("error: --resume needs --out");
  // Loaded on demand, so that scoring does not wait for the trainer.
  const { train } = await import("../trainer/index.js");
  const progress = new Progress((line) => console.error(line));
  // A second Ctrl-C ends the process at once.
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  const summary = await train(recipeText(path), {
    ...flags,
    path,
    params: set,
    signal: stop.signal,
    graders: await importGraders(graders),
    onStep: (metrics, steps) => progress.note(metrics, steps),
    onWarning: (warning) => console.error(`${warning}\n`),
  });
  await writeOutput(undefined, [renderSummary(summary)]);
}

function parseNumber(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It should be a number.");
}
