import { extname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InvalidArgumentError, Option, type Command } from "commander";
import { BACKEND_NAMES, compile, type CompileOptions } from "../api/compile.js";
import { readRollouts } from "../api/rollouts.js";
import { printable, refuse } from "../parser/diagnostic.js";
import { quote } from "../parser/wording.js";
import { isObject, reasonOf } from "../runtime/values.js";
import { checkOutput, recipeText, writeOutput } from "./files.js";
import { FORMATS, type Format } from "./formats.js";
import { setOption } from "./settings.js";

interface Flags {
  readonly format?: Format;
  readonly out?: string;
  readonly step?: number;
  readonly set?: Record<string, number>;
  readonly backend: CompileOptions["backend"];
  readonly graders?: string;
}

export function addScore(program: Command): void {
  const format = new Option(
    "--format <name>",
    "default: table; with --out, csv for a .csv file, else jsonl",
  );
  program
    .command("score")
    .description("compute the rewards and advantages of rollouts")
    .argument("<recipe>", "a .reward file")
    .argument("<data...>", "JSON Lines, one episode on each line; - is standard input")
    .addOption(format.choices(Object.keys(FORMATS)))
    .option("--out <file>", "write there, and not to standard output")
    .option("--step <n>", "the training step, in place of the episodes' train_step", parseStep)
    .addOption(setOption())
    .addOption(
      new Option("--backend <name>", "what computes").choices(BACKEND_NAMES).default("wasm"),
    )
    .option("--graders <file>", "a JavaScript module whose exports are the graders")
    .action(score);
}

async function score(path: string, data: string[], flags: Flags, command: Command): Promise<void> {
  const { out, step, backend } = flags;
  checkOutput(command, out, [path, ...data, flags.graders ?? path]);
  const source = recipeText(path);
  const graders = flags.graders === undefined ? {} : await importGraders(flags.graders);
  const recipe = await compile(source, { path, backend, graders });
  const scores = await recipe.score(readRollouts(data), { step, params: flags.set });

  const ending = extname(out ?? "")
    .slice(1)
    .toLowerCase();
  const format = flags.format ?? (out === undefined ? "table" : ending === "csv" ? "csv" : "jsonl");
  await writeOutput(out, FORMATS[format](scores));

  if (scores.total.length === 0) console.error("warning: the input has no episodes");
  for (const warning of scores.warnings) console.error(`warning: ${printable(warning)}`);
  for (const [name, share] of Object.entries(scores.missing)) {
    console.error(`note: ${Number((100 * share).toPrecision(3))}% of ${quote(name)} is missing`);
  }
}

function parseStep(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It should be a whole number from 0.");
}

async function importGraders(path: string): Promise<CompileOptions["graders"]> {
  try {
    const exports = (await import(pathToFileURL(resolve(path)).href)) as Record<string, unknown>;
    // A CommonJS module's exports are its default.
    return {
      ...(isObject(exports.default) && exports.default),
      ...exports,
    } as CompileOptions["graders"];
  } catch (thrown) {
    const reason = reasonOf(thrown).replace(/ imported from .*/, "");
    refuse("grader", `cannot load ${path}: ${reason}`);
  }
}
