/** A child process of the study. It receives trials as messages, and answers with their results. */

import { backendFor } from "../../src/api/compile.js";
import { loadRecipe } from "../../src/api/program.js";
import { gradersOf } from "../../src/api/source.js";
import { Random } from "../../src/base/random.js";
import { meanOrZero } from "../../src/experiment/means.js";
import { DEFAULT_SETTINGS } from "../../src/experiment/settings.js";
import { household } from "../../src/trainer/environments/household/household.js";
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
const INTERVALS_PER_VALIDATION = 2;

/** Everything that decides a run's result, apart from the code. */
export interface Trial extends Pick<Method, "path" | "params" | "settings" | "isPlacebo"> {
  readonly text: string;
  readonly seed: number;
}

type Habits = Readonly<Record<Habit, number | null>>;

export interface Result {
  /** The success rate on L0, on L1, and on each kind of task in L2. */
  readonly success: Readonly<Record<string, number>>;
  /** The result of each validation. */
  readonly curve: readonly { readonly episodes: number; readonly validation: number }[];
  /** The mean of each habit in each interval, or null if no episode shows it. */
  readonly habits: readonly Habits[];
}

/** The household, with a further split for each kind of task in L2. */
const world = household();
const unseen = world.splits.L2!;
const kinds = [...new Set(unseen.map(({ kind }) => kind))];
const byKind = kinds.map((name) => [name, unseen.filter(({ kind }) => kind === name)] as const);
const env = { ...world, splits: { ...world.splits, ...Object.fromEntries(byKind) } };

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

function habitsOf(episodes: readonly Episode[]): Habits {
  const means = Object.entries(HABITS).map(([name, { of }]) => {
    const values = episodes.flatMap((episode) => of(episode) ?? []);
    return [name, values.length > 0 ? meanOrZero(values) : null];
  });
  return Object.fromEntries(means) as Habits;
}

async function run({ path, text, params = {}, settings, isPlacebo, seed }: Trial): Promise<Result> {
  const options = {
    program: loadRecipe({ path, text }).program,
    graders: gradersOf({}),
    backend: await backendFor({ threads: 1 }),
    env,
    policy: new (isPlacebo ? Placebo : EmbeddedPolicy)(seed),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    params,
    seed,
  };
  return withSession(options, trainAndMeasure);
}

async function trainAndMeasure(session: Session): Promise<Result> {
  const [curve, habits] = [[] as Result["curve"][number][], [] as Habits[]];
  for (let interval = 1; interval <= INTERVALS; interval++) {
    const played: Episode[] = [];
    while (session.progress.episodes < interval * EPISODES_PER_INTERVAL) {
      played.push(...(await session.step()).batch.map(({ episode }) => episode));
    }
    habits.push(habitsOf(played));
    if (interval % INTERVALS_PER_VALIDATION !== 0) continue;
    curve.push({
      episodes: session.progress.episodes,
      validation: await session.evaluate("validation"),
    });
  }
  const success: Record<string, number> = {};
  for (const split of ["L0", "L1", ...kinds]) success[split] = await session.evaluate(split);
  return { success, curve, habits };
}

process.on("message", (trial: Trial) => void run(trial).then((result) => process.send!(result)));
