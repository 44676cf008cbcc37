import type { Command } from "commander";
import type { Params } from "../api/check-file.js";
import { recipeAt } from "../api/loader.js";
import { writeOutput } from "./files.js";
import { recipeArgument } from "./paths.js";
import { parseWhole, setOption } from "./settings.js";

interface Flags {
  readonly set?: Params;
  readonly steps?: number;
}

export function addExplain(program: Command): void {
  program
    .command("explain")
    .description("show a recipe's inputs, params, terms and schedules")
    .addArgument(recipeArgument())
    .addOption(setOption())
    .option(
      "--steps <n>",
      "the last step to plot for schedules (default: until they converge)",
      parseWhole,
    )
    .action(async (path: string, { set = {}, steps }: Flags) => {
      // Loaded on demand, so that scoring does not wait for the checker.
      const { explain } = await import("../report/explain/explain.js");
      await writeOutput(undefined, [explain(recipeAt(path), set, steps)]);
    });
}
