/** One run of the study. As a process of its own, it takes trials as messages. */

import { readFileSync } from "node:fs";
import { compile } from "../../src/api/compile.js";
import { loadProgram } from "../../src/api/program.js";
import { Random } from "../../src/base/random.js";
import { household } from "../../src/trainer/environments/household/household.js";
import { meanOrZero } from "../../src/trainer/metrics.js";
import type { Episode } from "../../src/trainer/playing.js";
import { EmbeddedPolicy } from "../../src/trainer/policies/embedded/embedded.js";
import type { Move } from "../../src/trainer/policies/embedded/heads.js";
import type { Request, Transcript } from "../../src/trainer/policy.js";
import { DEFAULT_SETTINGS } from "../../src/trainer/settings.js";
import { Trainer } from "../../src/trainer/trainer.js";
import { HABITS, type Habit } from "./habits.js";
import type { Method } from "./methods.js";

/** That of a default run, in ten stretches. */
const STRETCH = 10 * DEFAULT_SETTINGS.groups * DEFAULT_SETTINGS.groupSize;
const STRETCHES = 10;

export interface Trial {
  readonly method: Method;
  readonly seed: number;
}

export interface Result {
  readonly success: Readonly<Record<string, number>>;
  /** At the end of each stretch. */
  readonly curve: readonly { readonly episodes: number; readonly validation: number }[];
  /** For each stretch. NaN where no episode shows it. */
  readonly habits: readonly Readonly<Record<Habit, number>>[];
}

class Placebo extends EmbeddedPolicy {
  override act(transcripts: readonly Transcript<Move>[], request: Request): Move[] {
    const moves = super.act(transcripts, request);
    const dealt = new Random(2 ** 31 * (request.random?.() ?? 0)).shuffled(moves);
    return moves.map((move, at) => ({ ...move, assessment: dealt[at]!.assessment }));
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
  const text = readFileSync(path, "utf8");
  const trainer = new Trainer({
    program: loadProgram({ path, text }),
    recipe: await compile(text, { path, threads: 1 }),
    environment: household(),
    policy: new (isPlacebo ? Placebo : EmbeddedPolicy)(seed),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    params,
    seed,
  });

  const [curve, habits] = [[] as Result["curve"][number][], [] as Record<Habit, number>[]];
  for (let stretch = 1; stretch <= STRETCHES; stretch++) {
    const played: Episode[] = [];
    while (trainer.progress.episodes < stretch * STRETCH) {
      played.push(...(await trainer.step()).batch.map(({ episode }) => episode));
    }
    habits.push(habitsOf(played));
    curve.push({
      episodes: trainer.progress.episodes,
      validation: await trainer.evaluate("validation"),
    });
  }
  const success: Record<string, number> = {};
  for (const split of ["L0", "L1", "L2"]) success[split] = await trainer.evaluate(split);
  return { success, curve, habits };
}

process.on("message", (trial: Trial) => void run(trial).then((result) => process.send!(result)));
