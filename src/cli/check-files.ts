/** The work of `rewardc check`. */

import { examine, expectApplied, toResult, type Examination, type Params } from "../api/examine.js";
import { recipeAt } from "../api/loader.js";
import { RewardError } from "../base/diagnostic.js";
import { RULES } from "../checker/rules/index.js";
import { printAnnotations } from "../report/check/github.js";
import { printSarif } from "../report/check/sarif.js";
import { printText } from "../report/check/text.js";
import type { CheckFlags } from "./check.js";
import { writeOutput } from "./files.js";
import { recipeFiles, recipeOrFolder } from "./paths.js";

type Printer = (examinations: readonly Examination[], version: string) => string;

const PRINTERS: Readonly<Record<CheckFlags["format"], Printer>> = {
  text: printText,
  json: (examinations) => `${JSON.stringify(examinations.map(toResult))}\n`,
  sarif: (examinations, version) => printSarif(examinations, RULES, version),
  github: printAnnotations,
};

export async function checkFiles(
  paths: readonly string[],
  { format, strict, set = {} }: CheckFlags,
  version: string,
): Promise<void> {
  const files = recipeFiles(paths.map(recipeOrFolder), { keepMissing: true });
  const examinations = files.map((path) => examineFile(path, set));
  expectApplied(set, examinations);

  const diagnostics = examinations.flatMap(({ diagnostics }) => diagnostics);
  if (diagnostics.some(({ severity }) => strict || severity === "error")) process.exitCode = 1;
  await writeOutput(undefined, [PRINTERS[format](examinations, version)]);
}

function examineFile(path: string, settings: Params): Examination {
  try {
    return examine(recipeAt(path), settings);
  } catch (thrown) {
    return { source: { path, text: "" }, diagnostics: RewardError.causesOf(thrown) };
  }
}
