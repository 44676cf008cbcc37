/** One whole search: its folder, its rounds, the finals, and what is written of them. */

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { recipeAt } from "../api/loader.js";
import { loadSpecification } from "../api/program.js";
import { refuse } from "../base/diagnostic.js";
import { counted } from "../base/wording.js";
import { nameOfPart } from "../trainer/naming.js";
import { settingsIn } from "../trainer/settings.js";
import type { Executor } from "./executor.js";
import { LocalExecutor } from "./executors/local.js";
import { RayExecutor } from "./executors/ray.js";
import { holdFinals, summarize } from "./finals.js";
import { SearchFolder } from "./folder.js";
import { choicesIn, expectOptions, type SearchOptions } from "./options.js";
import { newPlan, resumedPlan, scorerOf, type Plan } from "./plan.js";
import { rehearse, rehearseOptimizer } from "./rehearsal.js";
import { renderReport } from "./report.js";
import { Rounds } from "./rounds.js";
import { Base, BASE_FILE, DERL_BASE, gatherFiles } from "./space/base.js";
import type { Summary } from "./summary.js";
import { Trials, type Setup } from "./trials.js";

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
      return await conduct(setup, trials, rounds, options.onRound);
    } finally {
      rounds.close();
      await trials.close();
    }
  } finally {
    folder.release();
    if (out === undefined) rmSync(folder.path, { recursive: true, force: true });
  }
}

/** Nothing is written until all that the user has named is known to work together. */
async function setUp(options: SearchOptions, folder: SearchFolder): Promise<Setup> {
  const { env, policy = "embedded", optimizer, graders, evaluate, from, retries = 2 } = options;
  const warn = (warning: string): void => options.onWarning?.(`warning: ${warning}`);
  const stored = folder.open();
  const source = from === undefined ? { path: BASE_FILE, text: DERL_BASE } : recipeAt(from);
  const given = from === undefined && stored ? undefined : loadSpecification(source);
  const wishes = {
    env: env === undefined ? null : nameOfPart(env),
    policy: nameOfPart(policy),
    scorer: scorerOf(evaluate, graders),
    choices: choicesIn({ ...options, optimizer: optimizer && nameOfPart(optimizer) }),
    settings: settingsIn({ ...options, rounds: undefined }),
    files: given && gatherFiles(given),
  };
  const plan = stored ? resumedPlan(stored, wishes, folder.planPath) : newPlan(wishes);
  if (folder.rounds.size > plan.rounds) {
    refuse(
      "resume",
      `the search has had ${counted(folder.rounds.size, "round")}, so it cannot end at ${plan.rounds}`,
    );
  }

  if (plan.scorer !== stored?.scorer && [...folder.results.values()].some(({ scores }) => scores)) {
    warn("the command or the graders have changed, and the scores so far are kept as they are");
  }

  const trainer: Setup["trainer"] =
    env === undefined
      ? { command: evaluate! }
      : { env, policy, graders, graderTimeout: options.graderTimeout, settings: plan.settings };
  if (given) {
    const base = new Base(given);
    base.expectSearchable();
    if (!("command" in trainer)) await rehearse(base, trainer);
    if (optimizer && !stored) await rehearseOptimizer(base, { ...plan, optimizer });
  }
  folder.begin(plan, plan === stored);
  const base = new Base(
    loadSpecification({ path: folder.pathOf(BASE_FILE), text: plan.files[BASE_FILE]! }),
  );
  return {
    plan,
    base,
    folder,
    trainer,
    optimizer,
    retries,
    warn,
    startExecutor: () => executorFor(options, plan, warn),
  };
}

function executorFor(options: SearchOptions, plan: Plan, warn: Setup["warn"]): Executor {
  const isEmbedded = plan.env !== null && plan.policy === "embedded";
  const { timeout = isEmbedded ? 10 * MINUTE : DAY, address, resources = {} } = options;
  return options.executor === "ray"
    ? new RayExecutor({ address, resources }, timeout, warn)
    : new LocalExecutor(options.workers ?? availableParallelism(), timeout);
}

async function conduct(
  setup: Setup,
  trials: Trials,
  rounds: Rounds,
  onRound: SearchOptions["onRound"],
): Promise<Summary> {
  const { plan, folder } = setup;
  for (let round = 1; round <= plan.rounds; round++) {
    const candidates = await rounds.play(round);
    folder.list(rounds.candidates);
    await onRound?.(candidates);
    trials.haltIfHopeless();
  }
  rounds.close();
  const finals = await holdFinals(setup, trials, rounds.field);
  const summary = summarize(finals, trials.count);
  folder.finish(finals.best, renderReport(plan, rounds.candidates, finals), summary);
  return summary;
}
