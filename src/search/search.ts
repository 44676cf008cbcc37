/** `search`: sets up the folder, runs the rounds and the finals, and writes the results. */

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { recipeAt } from "../api/loader.js";
import { loadSpecification } from "../api/program.js";
import { refuse } from "../base/diagnostic.js";
import { counted } from "../base/wording.js";
import { storedNameOf } from "../experiment/plugin-spec.js";
import { settingsIn } from "../experiment/settings.js";
import { newConfig, resumedConfig, scorerOf, type SearchConfig } from "./config.js";
import { dryRun, dryRunOptimizer } from "./dry-run.js";
import type { Executor } from "./executor.js";
import { LocalExecutor } from "./executors/local.js";
import { RayExecutor } from "./executors/ray.js";
import { runFinals, summarize } from "./finals.js";
import { SearchFolder } from "./folder.js";
import { expectOptions, searchSettingsIn, type SearchOptions } from "./options.js";
import { renderReport } from "./report.js";
import { Rounds } from "./rounds.js";
import { BASE_FILE, BaseRecipe, DERL_BASE, gatherFiles } from "./space/base.js";
import type { Summary } from "./summary.js";
import { Trials, type SearchSetup } from "./trials.js";

const [MINUTE, DAY] = [60, 24 * 60 * 60];

export async function search(options: SearchOptions): Promise<Summary> {
  expectOptions(options);
  const { out, resume = false } = options;
  const folder = new SearchFolder(out ?? mkdtempSync(join(tmpdir(), "rewardc-")), resume);
  try {
    const setup = await setUp(options, folder);
    const trials = new Trials(setup, options.signal);
    const rounds = new Rounds(setup, trials);
    try {
      return await runSearch(setup, trials, rounds, options.onRound);
    } finally {
      rounds.close();
      await trials.close();
    }
  } finally {
    folder.release();
    if (out === undefined) rmSync(folder.path, { recursive: true, force: true });
  }
}

/** Validates the whole setup before anything is written to the folder. */
async function setUp(options: SearchOptions, folder: SearchFolder): Promise<SearchSetup> {
  const { env, policy = "embedded", optimizer, graders, evaluate, from, retries = 2 } = options;
  const warn = (warning: string): void => options.onWarning?.(`warning: ${warning}`);
  const stored = folder.open();
  const source = from === undefined ? { path: BASE_FILE, text: DERL_BASE } : recipeAt(from);
  // A search that is resumed without `from` takes its base recipe from the folder.
  const specification = from === undefined && stored ? undefined : loadSpecification(source);
  const requested = {
    env: env === undefined ? null : storedNameOf(env),
    policy: storedNameOf(policy),
    scorer: scorerOf(evaluate, graders),
    searchSettings: searchSettingsIn({
      ...options,
      optimizer: optimizer && storedNameOf(optimizer),
    }),
    // `rounds` means the search's rounds here, and not the trainer's setting of that name.
    settings: settingsIn({ ...options, rounds: undefined }),
    files: specification && gatherFiles(specification),
  };
  const config = stored
    ? resumedConfig(stored, requested, folder.configPath)
    : newConfig(requested);
  if (folder.rounds.size > config.rounds) {
    refuse(
      "resume",
      `the search has had ${counted(folder.rounds.size, "round")}, so it cannot end at ${config.rounds}`,
    );
  }

  if (
    config.scorer !== stored?.scorer &&
    [...folder.results.values()].some(({ scores }) => scores)
  ) {
    warn("the command or the graders have changed, and the scores so far are kept as they are");
  }

  const trainer: SearchSetup["trainer"] =
    env === undefined
      ? { command: evaluate! }
      : { env, policy, graders, graderTimeout: options.graderTimeout, settings: config.settings };
  if (specification) {
    const base = new BaseRecipe(specification);
    base.expectSearchable();
    if (!("command" in trainer)) await dryRun(base, trainer);
    if (optimizer && !stored) await dryRunOptimizer(base, { ...config, optimizer });
  }
  folder.begin(config, config === stored);
  // From here on the search reads the folder's copies of the recipe and its modules.
  const base = new BaseRecipe(
    loadSpecification({ path: folder.pathOf(BASE_FILE), text: config.files[BASE_FILE]! }),
  );
  return {
    config,
    base,
    folder,
    trainer,
    optimizer,
    retries,
    warn,
    startExecutor: () => executorFor(options, config, warn),
  };
}

function executorFor(
  options: SearchOptions,
  config: SearchConfig,
  warn: SearchSetup["warn"],
): Executor {
  const isEmbedded = config.env !== null && config.policy === "embedded";
  const { timeout = isEmbedded ? 10 * MINUTE : DAY, address, resources = {} } = options;
  return options.executor === "ray"
    ? new RayExecutor({ address, resources }, timeout, warn)
    : new LocalExecutor(options.workers ?? availableParallelism(), timeout);
}

async function runSearch(
  setup: SearchSetup,
  trials: Trials,
  rounds: Rounds,
  onRound: SearchOptions["onRound"],
): Promise<Summary> {
  const { config, folder } = setup;
  for (let round = 1; round <= config.rounds; round++) {
    const candidates = await rounds.run(round);
    folder.writeCandidates(rounds.candidates);
    await onRound?.(candidates);
    trials.haltIfAllFailed();
  }
  // The finals need no optimizer, so its memory is freed before they start.
  rounds.close();
  const finals = await runFinals(setup, trials, rounds.pool);
  const summary = summarize(finals, trials.count);
  folder.finish(finals.best, renderReport(config, rounds.candidates, finals), summary);
  return summary;
}
