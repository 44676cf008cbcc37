import type { Command } from "commander";
import { format } from "../api/format.js";
import { recipeAt } from "../api/loader.js";
import { RewardError } from "../base/diagnostic.js";
import { printable } from "../base/wording.js";
import { writeOutput } from "./files.js";
import { recipeFiles } from "./paths.js";

interface Flags {
  readonly check?: boolean;
}

export function addFmt(program: Command): void {
  program
    .command("fmt")
    .description("format recipes in place")
    .argument("[paths...]", ".reward files or folders (default: the current folder)")
    .option("--check", "write nothing: list the files that would change, and fail if there are any")
    .action(async (paths: string[], flags: Flags) => {
      for (const path of recipeFiles(paths)) {
        try {
          await formatFile(path, flags);
        } catch (thrown) {
          if (!(thrown instanceof RewardError)) throw thrown;
          console.error(thrown.message);
          process.exitCode = 1;
        }
      }
    });
}

async function formatFile(path: string, { check }: Flags): Promise<void> {
  const { text } = recipeAt(path);
  const formatted = await format(text, { path });
  if (formatted === text) return;
  if (check) process.exitCode = 1;
  else await writeOutput(path, [formatted]);
  console.log(printable(path));
}
