import { Option, type Command } from "commander";
import { loadProgram } from "../api/program.js";
import { printStandalone } from "../compiler/targets/wasm/standalone.js";
import { printStandaloneWgsl } from "../compiler/targets/wgsl/standalone.js";
import { checkOutput, recipeText, writeOutput } from "./files.js";

const TARGETS = { wasm: printStandalone, wgsl: printStandaloneWgsl };

interface Flags {
  readonly target: keyof typeof TARGETS;
  readonly out: string;
}

export function addCompile(program: Command): void {
  program
    .command("compile")
    .description("write a recipe as code to use elsewhere")
    .argument("<recipe>", "a .reward file")
    .addOption(
      new Option("--target <name>", "what to write")
        .choices(Object.keys(TARGETS))
        .makeOptionMandatory(),
    )
    .requiredOption("--out <file>", "where to write it")
    .action(async (path: string, { target, out }: Flags, command: Command) => {
      checkOutput(command, out, [path]);
      await writeOutput(out, [TARGETS[target](loadProgram({ path, text: recipeText(path) }))]);
    });
}
