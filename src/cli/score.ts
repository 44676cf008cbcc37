import { Option, type Command } from "commander";
import { compile } from "../api/compile.js";
import { recipeAt } from "../api/loader.js";
import { importGraders } from "../api/modules.js";
import { readRollouts } from "../api/rollouts.js";
import { printable } from "../parser/diagnostic.js";
import { quote, significant } from "../parser/wording.js";
import { formatFor, packedFor, withoutGzip } from "./endings.js";
import { checkOutput, writeOutput } from "./files.js";
import { recipeArgument } from "./paths.js";
import { ENDINGS, FORMATS, type Format } from "./formats.js";
import { DATA_HELP, printNote, readingOptions, type ReadingFlags } from "./scoring-options.js";

interface Flags extends ReadingFlags {
  readonly format?: Format;
  readonly out?: string;
}

export function addScore(program: Command): void {
  const format = new Option(
    "--format <name>",
    "default: table; with --out, what the file's ending says, else jsonl",
  );
  const command = program
    .command("score")
    .description("compute the rewards and advantages of rollouts")
    .addArgument(recipeArgument())
    .argument("<data...>", DATA_HELP)
    .addOption(format.choices(Object.keys(FORMATS)))
    .option("--out <file>", "write there, and not to standard output")
    .action(score);
  for (const option of readingOptions()) command.addOption(option);
}

async function score(path: string, data: string[], flags: Flags, command: Command): Promise<void> {
  const { out, step, backend, map, skipBad } = flags;
  checkOutput(command, out, { recipes: [path], data, graders: flags.graders });
  const format =
    formatFor(command, withoutGzip(out), ENDINGS, flags.format) ??
    (out === undefined ? "table" : "jsonl");
  const { text } = recipeAt(path);
  const graders = await importGraders(flags.graders);
  const recipe = await compile(text, { path, backend, graders });
  const scores = await recipe.score(readRollouts(data, { map, skipBad, onNote: printNote }), {
    step,
    params: flags.set,
  });

  await writeOutput(out, packedFor(out, FORMATS[format](scores)));

  if (scores.total.length === 0) console.error("warning: the input has no episodes");
  for (const warning of scores.warnings) console.error(`warning: ${printable(warning)}`);
  for (const [name, share] of Object.entries(scores.missing)) {
    console.error(`note: ${significant(100 * share, 3)}% of ${quote(name)} is missing`);
  }
}
