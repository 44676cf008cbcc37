/** A child process of the study. It receives trials as messages, and answers with their results. */

import { readFileSync } from "node:fs";
import { backendFor } from "../../src/api/compile.js";
import { loadRecipe } from "../../src/api/program.js";
import { gradersOf } from "../../src/api/source.js";
import { Random } from "../../src/base/random.js";
import { meanOrZero } from "../../src/experiment/means.js";
import { DEFAULT_SETTINGS } from "../../src/experiment/settings.js";
import { EmbeddedPolicy } from "../../src/trainer/policies/embedded/embedded.js";
import type { EmbeddedDecision } from "../../src/trainer/policies/embedded/heads.js";
import type { Request, Transcript } from "../../src/trainer/policy.js";
import type { Episode } from "../../src/trainer/rollout.js";
import { withSession, type Session } from "../../src/trainer/session.js";
import { HABITS, type Habit } from "./habits.js";
import type { Method } from "./methods.js";

/** A trial has as many episodes as a default run, and is measured after each tenth of them. */
const EPISODES_PER_INTERVAL = 10 * DEFAULT_SETTINGS.groups * DEFAULT_SETTINGS.groupSize;
const INTERVALS = 10;

export interface Trial {
  readonly method: Method;
  readonly seed: number;
}

export interface Result {
  readonly success: Readonly<Record<string, number>>;
  /** The validation success at the end of each interval. */
  readonly curve: readonly { readonly episodes: number; readonly validation: number }[];
  /** The mean of each habit in each interval, or NaN if no episode shows it. */
  readonly habits: readonly Readonly<Record<Habit, number>>[];
}

class Placebo extends EmbeddedPolicy {
  override act(
    transcripts: readonly Transcript<EmbeddedDecision>[],
    request: Request,
  ): EmbeddedDecision[] {
    const decisions = super.act(transcripts, request);
    const shuffled = new Random(2 ** 31 * (request.random?.() ?? 0)).shuffled(decisions);
    return decisions.map((decision, at) => ({ ...decision, assessment: shuffled[at]!.assessment }));
  }
}

function habitsOf(episodes: readonly Episode[]): Record<Habit, number> {
  const means = Object.entries(HABITS).map(([name, { of }]) => {
    const values = episodes.flatMap((episode) => of(episode) ?? []);
    return [name, values.length > 0 ? meanOrZero(values) : NaN];
  });
  return Object.fromEntries(means) as Record<Habit, number>;
}

async function run({ method, seed }: Trial): Promise<Result> {
  const { path, params = {}, settings, isPlacebo } = method;
  const options = {
    program: loadRecipe({ path, text: readFileSync(path, "utf8") }).program,
    graders: gradersOf({}),
    backend: await backendFor({ threads: 1 }),
    env: "household",
    policy: new (isPlacebo ? Placebo : EmbeddedPolicy)(seed),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    params,
    seed,
  };
  return withSession(options, trainAndMeasure);
}

async function trainAndMeasure(session: Session): Promise<Result> {
  const [curve, habits] = [[] as Result["curve"][number][], [] as Record<Habit, number>[]];
  for (let interval = 1; interval <= INTERVALS; interval++) {
    const played: Episode[] = [];
    while (session.progress.episodes < interval * EPISODES_PER_INTERVAL) {
      played.push(...(await session.step()).batch.map(({ episode }) => episode));
    }
    habits.push(habitsOf(played));
    curve.push({
      episodes: session.progress.episodes,
      validation: await session.evaluate("validation"),
    });
  }
  const success: Record<string, number> = {};
  for (const split of ["L0", "L1", "L2"]) success[split] = await session.evaluate(split);
  return { success, curve, habits };
}

process.on("message", (trial: Trial) => void run(trial).then((result) => process.send!(result)));
