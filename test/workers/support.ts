/** What the tests of the workers share. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { Plugins } from "../../src/trainer/plugins.js";
import { pythonOf } from "../python/environment.js";

export const PYTHON = (process.env.REWARDC_PYTHON = pythonOf("workers"));
// Threads that wait for a busy core make torch many times slower.
process.env.OMP_NUM_THREADS = "1";
// Without its bytecode, a library takes three times as long to import.
delete process.env.PYTHONDONTWRITEBYTECODE;

export const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

export function openPlugins(): Plugins {
  const plugins = new Plugins();
  onTestFinished(() => plugins.close());
  return plugins;
}

/** Runs a script of this folder, which takes JSON and prints JSON last. */
export function askPython(script: string, given: unknown) {
  const options = { input: JSON.stringify(given), encoding: "utf8", stdio: "pipe" } as const;
  const printed = execFileSync(PYTHON, [`test/workers/${script}`], {
    ...options,
    maxBuffer: 2 ** 26,
  });
  return JSON.parse(printed.trimEnd().split("\n").at(-1)!);
}

/** The commands of the live processes that were started with this value in some variable. */
export function processesWith(mark: string): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const isMarked = /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`).includes(mark);
      return isMarked ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
    } catch {
      return [];
    }
  });
}
