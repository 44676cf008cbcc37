import type { Command } from "commander";
import { recipeAt } from "../api/loader.js";
import { runTests } from "../api/test.js";
import { RewardError } from "../base/diagnostic.js";
import { printable } from "../base/wording.js";
import { recipeFiles, recipeOrFolder } from "./paths.js";

export function addTest(program: Command): void {
  program
    .command("test")
    .description("run the test blocks of recipes and modules")
    .argument(
      "[paths...]",
      ".reward files, folders or shipped recipes (default: the current folder)",
    )
    .action(test);
}

async function test(paths: string[]): Promise<void> {
  let [passed, failed] = [0, 0];
  for (const path of recipeFiles(paths.map(recipeOrFolder))) {
    for (const { title, failures } of await resultsOf(path)) {
      console.log(printable(`${failures.length === 0 ? "ok  " : "FAIL"}  ${path}: ${title}`));
      for (const failure of failures) console.log(`\n${failure}\n`);
      if (failures.length === 0) passed++;
      else failed++;
    }
  }
  console.log(`${passed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

/** A file that does not compile counts as one failed test, and the other files still run. */
async function resultsOf(path: string): ReturnType<typeof runTests> {
  try {
    return await runTests(recipeAt(path));
  } catch (thrown) {
    if (thrown instanceof RewardError) {
      return [{ title: "it compiles", failures: [thrown.message] }];
    }
    throw thrown;
  }
}
