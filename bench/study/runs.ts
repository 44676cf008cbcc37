/**
 * Runs the study's trials in child processes. Finished ones are kept in a folder, and are not run
 * again.
 */

import { fork } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { replaceFile } from "../../src/base/files/writing.js";
import { parse } from "../../src/parser/parse.js";
import { METHODS, STEP_ADVANTAGE, type Method } from "./methods.js";
import type { Result, Trial } from "./trial.js";

const FOLDER = "runs/methods-study";
export const SEEDS = 20;

/** A method's result on each seed, with its own advantage and with the step advantage. */
export interface Arms {
  readonly own: readonly Result[];
  readonly step: readonly Result[] | undefined;
}

export type Results = ReadonlyMap<Method, Arms>;

/** The recipe with the step advantage for its actions. A verdict keeps an advantage of its own. */
function withStepAdvantage(path: string, text: string): string {
  const own = parse({ path, text }).tree.declarations.find(({ kind }) => kind === "advantage");
  const { start = text.length, end = text.length } = own?.span ?? {};
  return `${text.slice(0, start)}advantage = ${STEP_ADVANTAGE}${text.slice(end)}`;
}

function trialsOf(method: Method): Record<keyof Arms, Trial[]> {
  const { path, params, settings, isPlacebo, isAblation, sameRewardsAs } = method;
  const seeded = (text: string): Trial[] =>
    Array.from({ length: SEEDS }, (_, seed) => ({ path, text, params, settings, isPlacebo, seed }));
  const text = readFileSync(path, "utf8");
  if (sameRewardsAs) return { own: seeded(text), step: trialsOf(sameRewardsAs).step };
  const hasStepArm = METHODS.includes(method) && !isAblation;
  return { own: seeded(text), step: hasStepArm ? seeded(withStepAdvantage(path, text)) : [] };
}

function fileOf(trial: Trial): string {
  return join(FOLDER, `${createHash("sha256").update(JSON.stringify(trial)).digest("hex")}.json`);
}

async function runMissing(trials: readonly Trial[]): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const distinct = new Map(trials.map((trial) => [fileOf(trial), trial]));
  const queue = [...distinct].filter(([file]) => !existsSync(file)).values();
  const work = async (): Promise<void> => {
    const child = fork(new URL("trial.ts", import.meta.url), { serialization: "advanced" });
    child.on("exit", (status) => status !== 0 && process.exit(status ?? 1));
    for (const [file, trial] of queue) {
      if (trial.seed === 0) console.error(trial.path);
      child.send(trial);
      const [result] = (await once(child, "message")) as [Result];
      replaceFile(file, [JSON.stringify(result)]);
    }
    child.disconnect();
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
}

const resultOf = (trial: Trial): Result =>
  JSON.parse(readFileSync(fileOf(trial), "utf8")) as Result;

/** Runs groups of trials, and gives their results in the same groups. */
export async function runTrials(groups: readonly (readonly Trial[])[]): Promise<Result[][]> {
  await runMissing(groups.flat());
  return groups.map((trials) => trials.map(resultOf));
}

export async function runStudy(methods: readonly Method[]): Promise<Results> {
  const planned = [...new Map(methods.map((method) => [method, trialsOf(method)]))];
  await runMissing(planned.flatMap(([, { own, step }]) => [...own, ...step]));
  return new Map(
    planned.map(([method, { own, step }]) => [
      method,
      { own: own.map(resultOf), step: step.length > 0 ? step.map(resultOf) : undefined },
    ]),
  );
}
