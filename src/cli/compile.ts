import { Option, type Command } from "commander";
import { ParsedSource, recipeAt } from "../api/loader.js";
import { loadProgram, loadRecipe } from "../api/program.js";
import { statusOf } from "../base/files/identity.js";
import type { Source } from "../base/source.js";
import { printable } from "../base/wording.js";
import { printStandaloneWasm } from "../compiler/targets/wasm/standalone.js";
import { printStandaloneWgsl } from "../compiler/targets/wgsl/standalone.js";
import { isCompiled } from "./compiled.js";
import { formatFor } from "./extensions.js";
import { checkOutput, isStandardOutput, writeOutput } from "./files.js";
import { recipeArgument } from "./paths.js";

interface Flags {
  readonly target: keyof typeof TARGETS;
  readonly out: string;
  readonly unchecked?: boolean;
}

const TARGETS = {
  python: compilePython,
  wasm: (source: Source) => printStandaloneWasm(loadProgram(source)),
  wgsl: (source: Source) => printStandaloneWgsl(loadProgram(source)),
};

const EXTENSIONS = { py: "python", wasm: "wasm", wgsl: "wgsl" } as const;

/** The printer and the checker are loaded on demand, so that scoring does not wait for them. */
async function compilePython(source: Source, unchecked?: boolean): Promise<string> {
  const specification = loadRecipe(source);
  const warnings = unchecked
    ? []
    : (await import("../api/soundness.js")).expectNoCheckErrors(specification);
  for (const warning of warnings) console.error(`${warning}\n`);
  return (await import("../api/python.js")).toPython(specification);
}

function isUsersFile(out: string): boolean {
  const existing = isStandardOutput(out) ? undefined : statusOf(out);
  return existing !== undefined && existing.isFile() && existing.size > 0 && !isCompiled(out);
}

export function addCompile(program: Command): void {
  program
    .command("compile")
    .description("write a recipe as code to use elsewhere")
    .addArgument(recipeArgument())
    .addOption(
      new Option("--target <name>", "what to write")
        .choices(Object.keys(TARGETS))
        .makeOptionMandatory(),
    )
    .requiredOption("--out <file>", "where to write it")
    .option("--unchecked", "write Python even if the checker finds an error")
    .action(async (path: string, { target, out, unchecked }: Flags, command: Command) => {
      const source = new ParsedSource(recipeAt(path));
      checkOutput(command, out, { source });
      formatFor(command, out, EXTENSIONS, target);
      if (isUsersFile(out)) {
        command.error(
          printable(
            `error: --out would overwrite ${out}, which rewardc did not write; remove it, or name another file`,
          ),
        );
      }
      await writeOutput(out, [await TARGETS[target](source, unchecked)]);
    });
}
