/**
 * Runs a trial with the user's `--evaluate` command. The trial's data is passed in environment
 * variables, and never spliced into the command.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  copyFileSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { show } from "../../base/json.js";
import { describeExit, lastLineOf, TAIL_BYTES } from "../../workers/subprocess.js";
import { failure, trialFolder, type Job, type TrialResult } from "./job.js";

const NUMERAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

/** Creates a fresh folder for the attempt, and returns the command's environment variables. */
function prepare(job: Job, folder: string): NodeJS.ProcessEnv {
  const [recipe, out] = [join(folder, "recipe.reward"), join(folder, "out")];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(out, { recursive: true });
  writeFileSync(recipe, job.source);
  for (const name of job.modules) copyFileSync(join(job.folder, name), join(folder, name));
  return {
    REWARDC_RECIPE: recipe,
    REWARDC_SEED: String(job.seed),
    REWARDC_OUT: out,
    REWARDC_STEPS: String(job.steps),
    REWARDC_SPLIT: job.split,
    REWARDC_START: job.start && join(trialFolder(job, job.start), "out"),
  };
}

function tailOf(file: number): string {
  const tail = Buffer.alloc(TAIL_BYTES);
  const length = readSync(
    file,
    tail,
    0,
    TAIL_BYTES,
    Math.max(fstatSync(file).size - TAIL_BYTES, 0),
  );
  return tail.toString("utf8", 0, length);
}

function resultOf(output: string, { split }: Job): TrialResult {
  const line = output
    .trim()
    .split(/[\r\n]/)
    .at(-1)!
    .trim();
  if (line === "not_finite") {
    return {
      status: "not_finite",
      scores: { [split]: 0 },
      reason: "not_finite: the command says so",
    };
  }
  if (NUMERAL.test(line) && Number.isFinite(Number(line))) {
    return { status: "scored", scores: { [split]: Number(line) } };
  }
  return failure(
    line
      ? `the command's last line is ${show(line)}, which is no score`
      : "the command printed no score",
  );
}

export async function runCommand(job: Job, command: string): Promise<TrialResult> {
  const folder = trialFolder(job, job.name);
  const env = { ...process.env, ...prepare(job, folder) };
  // Output goes to files, because a pipe would stay open as long as any server that the command
  // leaves running.
  const [output, errors] = ["stdout.txt", "stderr.txt"].map((name) =>
    openSync(join(folder, name), "a+"),
  ) as [number, number];
  try {
    const child = spawn(command, { shell: true, env, stdio: ["ignore", output, errors] });
    await once(child, "exit");
    if (child.exitCode === 0) return resultOf(tailOf(output), job);
    return failure(describeExit("the command", child, lastLineOf(tailOf(errors))));
  } finally {
    for (const file of [output, errors]) closeSync(file);
  }
}
