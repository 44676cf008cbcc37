import { join } from "node:path";
import { Option, type Command } from "commander";
import { DEFAULTS, EXECUTORS, GATES, STRATEGIES, type Choices } from "../search/choices.js";
import { conflictIn, type SearchOptions } from "../search/options.js";
import { writeOutput } from "./files.js";
import { recipePath } from "./paths.js";
import { graderOptions } from "./scoring-options.js";
import { renderRound, renderSearch } from "./search-progress.js";
import { flagOf, parseNumber, parseSetting, parseWhole } from "./settings.js";
import { interruption, partOptions, settingOptions } from "./training-options.js";

const COUNTS: Readonly<Record<Exclude<keyof Choices, "strategy" | "optimizer" | "gate">, string>> =
  {
    rounds: "rounds of the search",
    candidates: "formulas in each round",
    steps: "training steps in each trial",
    finalists: "how many of the best are trained again",
    freshSeeds: "seeds for each finalist, and for each test",
    seed: "one seed gives one search",
  };

export function addSearch(program: Command): void {
  const choice = (flag: string, help: string, known: readonly string[]): Option =>
    new Option(`--${flag} <name>`, `${help}; the first is the default`).choices(known);
  const options = [
    ...partOptions(),
    new Option("--evaluate <command>", "your own trainer, which prints its score last"),
    new Option(
      "--from <recipe>",
      "its goal, assumptions and primitives are searched over",
    ).argParser(recipePath),
    new Option("--out <folder>", "where to keep the candidates, the winner and the report"),
    new Option("--resume", "go on with the search in that folder"),
    choice("strategy", "how formulas are found", STRATEGIES),
    new Option(
      "--optimizer <name>",
      "what writes them: embedded, which is the default, or hf:NAME",
    ),
    choice("gate", "the structures that are trained", GATES),
    ...Object.entries(COUNTS).map(([name, meaning]) => {
      const help = `${meaning} (default: ${DEFAULTS[name as keyof Choices]})`;
      return new Option(`${flagOf(name)} <n>`, help).argParser(parseWhole);
    }),
    choice("executor", "where trials run", EXECUTORS),
    new Option("--workers <n>", "local trials at once (default: the cores)").argParser(parseWhole),
    new Option("--address <host:port>", "a Ray cluster (default: one of its own)"),
    new Option("--resources <name=amount>", "what a trial needs of Ray; may be repeated").argParser(
      parseSetting,
    ),
    new Option(
      "--timeout <seconds>",
      "for one attempt (default: 600 with the embedded policy, else a day)",
    ).argParser(parseNumber),
    new Option("--retries <n>", "further attempts at a trial (default: 2)").argParser(parseWhole),
    ...graderOptions(),
    ...settingOptions().filter((option) => option.name() !== "rounds"),
  ];
  const command = program.command("search").description("find a recipe").action(run);
  for (const option of options) command.addOption(option);
}

async function run(flags: SearchOptions, command: Command): Promise<void> {
  const conflict = conflictIn(flags, flagOf);
  if (conflict) command.error(`error: ${conflict}`);
  // Loaded on demand, so that scoring does not wait for it.
  const { search } = await import("../search/index.js");
  const areShares = flags.env !== undefined;
  const summary = await search({
    ...flags,
    signal: interruption("SIGINT", "SIGTERM"),
    onRound: (candidates) => console.error(renderRound(candidates, areShares)),
    onWarning: (warning) => console.error(warning),
  });
  const path = flags.out && join(flags.out, "best.reward");
  await writeOutput(undefined, [renderSearch(summary, path, areShares)]);
}
