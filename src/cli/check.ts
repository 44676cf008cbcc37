import { Option, type Command } from "commander";
import type { Params } from "../api/check-file.js";
import { setOption } from "./settings.js";

const FORMATS = ["text", "json", "sarif", "github"] as const;

export interface CheckFlags {
  readonly format: (typeof FORMATS)[number];
  readonly strict?: boolean;
  readonly set?: Params;
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("prove the structure of recipes, and show how they can be hacked")
    .argument(
      "[paths...]",
      ".reward files, folders or shipped recipes (default: the current folder)",
    )
    .addOption(new Option("--format <name>", "how to report").choices(FORMATS).default("text"))
    .option("--strict", "fail on warnings too")
    .addOption(setOption())
    .action(async (paths: string[], flags: CheckFlags) => {
      // Loaded on demand, so that scoring does not wait for the checker.
      const { checkFiles } = await import("./check-files.js");
      await checkFiles(paths, flags, program.version()!);
    });
}
