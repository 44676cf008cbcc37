/** The check that comes before a recipe is trained on. */

import { checkSpecification } from "../checker/check.js";
import type { Specification } from "../compiler/lower/specification.js";
import { defaultsOf } from "../compiler/program.js";
import { error, render, RewardError } from "../parser/diagnostic.js";

/** Prints the checker's warnings, and refuses a recipe that has an error. */
export function expectSound(specification: Specification): void {
  const { lints } = checkSpecification(specification, defaultsOf(specification.program.params));
  for (const lint of lints) process.stderr.write(`${render(lint)}\n\n`);
  if (lints.every(({ severity }) => severity !== "error")) return;
  throw new RewardError([
    error("check", "the checker found an error in the recipe", {
      hint: "`rewardc check` shows its witness, and `--unchecked` goes on all the same",
    }),
  ]);
}
