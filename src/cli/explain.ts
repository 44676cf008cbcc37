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
    .description("show what a recipe needs and what it pays")
    .addArgument(recipeArgument())
    .addOption(setOption())
    .option("--steps <n>", "how far to draw its schedules (default: until they rest)", parseWhole)
    .action(async (path: string, { set = {}, steps }: Flags) => {
      // Loaded on demand, so that scoring does not wait for the checker.
      const { explain } = await import("../report/explain/explain.js");
      await writeOutput(undefined, [explain(recipeAt(path), set, steps)]);
    });
}
