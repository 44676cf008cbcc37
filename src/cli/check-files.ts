/** Runs `rewardc check`. It is apart from `check.ts` so that the checker is loaded on demand. */

import {
  checkFile,
  expectApplied,
  toResult,
  type FileCheck,
  type Params,
} from "../api/check-file.js";
import { recipeAt } from "../api/loader.js";
import { RewardError } from "../base/diagnostic.js";
import { RULES } from "../checker/rules/index.js";
import { printAnnotations } from "../report/check/github.js";
import { printSarif } from "../report/check/sarif.js";
import { printText } from "../report/check/text.js";
import type { CheckFlags } from "./check.js";
import { writeOutput } from "./files.js";
import { recipeFiles, recipeOrFolder } from "./paths.js";

type Printer = (checks: readonly FileCheck[], version: string) => string;

const PRINTERS: Readonly<Record<CheckFlags["format"], Printer>> = {
  text: printText,
  json: (checks) => `${JSON.stringify(checks.map(toResult))}\n`,
  sarif: (checks, version) => printSarif(checks, RULES, version),
  github: printAnnotations,
};

export async function checkFiles(
  paths: readonly string[],
  { format, strict, set = {} }: CheckFlags,
  version: string,
): Promise<void> {
  const files = recipeFiles(paths.map(recipeOrFolder), { keepMissing: true });
  const checks = files.map((path) => examineFile(path, set));
  expectApplied(set, checks);

  const diagnostics = checks.flatMap(({ diagnostics }) => diagnostics);
  if (diagnostics.some(({ severity }) => strict || severity === "error")) process.exitCode = 1;
  await writeOutput(undefined, [PRINTERS[format](checks, version)]);
}

function examineFile(path: string, settings: Params): FileCheck {
  try {
    return checkFile(recipeAt(path), settings);
  } catch (thrown) {
    return { source: { path, text: "" }, diagnostics: RewardError.causesOf(thrown) };
  }
}
