/** The one loop: roll out groups, score them with the recipe, and update the policy. */

import type { Recipe } from "../api/recipe.js";
import type { Program } from "../compiler/program.js";
import { refuse } from "../parser/diagnostic.js";
import type { Scores } from "../runtime/scores.js";
import { asking } from "./blame.js";
import type { Environment } from "./environment.js";
import { Gathering } from "./gathering.js";
import { lessonOf } from "./lessons.js";
import { meanOf, measure, type Scored, type StepMetrics } from "./metrics.js";
import { hasSucceeded, play, type Episode } from "./playing.js";
import type { Policy, Request } from "./policy.js";
import { hashOf, Random } from "./random.js";
import type { Settings } from "./settings.js";

export interface Setup {
  readonly program: Program;
  readonly recipe: Recipe;
  readonly params: Readonly<Record<string, number>>;
  readonly environment: Environment;
  readonly policy: Policy;
  readonly seed: number;
  readonly settings: Settings;
}

/** With the policy's own state, this is all that a run needs to go on. */
export interface Progress {
  readonly steps: number;
  readonly episodes: number;
}

export interface Trained {
  readonly metrics: StepMetrics;
  readonly batch: readonly Scored[];
  readonly warnings: readonly string[];
}

export class Trainer {
  progress: Progress = { steps: 0, episodes: 0 };
  private readonly gathering: Gathering;

  constructor(private readonly setup: Setup) {
    this.gathering = new Gathering(setup.program, setup.policy);
  }

  async step(): Promise<Trained> {
    const { environment, policy, seed, settings } = this.setup;
    const { steps: step, episodes } = this.progress;
    if (step === 0) await this.ground();

    const random = new Random(hashOf(seed, "step", step));
    const [batch, rounds] = [[] as Scored[], [] as Scores[]];
    const kept = (): Scored[] => batch.filter(({ row }) => row.keep);
    while (
      rounds.length < settings.rounds &&
      kept().length < settings.groups * settings.groupSize
    ) {
      const tasks = Array.from({ length: settings.groups }, () =>
        random.pick(environment.splits.train!),
      );
      const played = await this.rollOut(
        tasks.flatMap((task) => new Array(settings.groupSize).fill(task)),
        random,
      );
      const scores = await this.score(played, step);
      rounds.push(scores);
      scores.rows().forEach((row, index) => batch.push({ episode: played[index]!, row }));
    }

    const discount = this.gathering.wants.has("value") ? settings.discount : undefined;
    const lessons = kept().map(({ episode, row }) => lessonOf(episode, row, discount));
    const losses =
      lessons.length > 0 &&
      (await asking("policy", "in `update`", () => policy.update(lessons, settings)));

    this.progress = { steps: step + 1, episodes: episodes + batch.length };
    const metrics = {
      step,
      episodes: this.progress.episodes,
      ...measure(batch, rounds),
      losses: losses || {},
    };
    return { metrics, batch, warnings: rounds.flatMap(({ warnings }) => warnings) };
  }

  /** The share of a split's tasks that the policy solves with its likeliest actions. */
  async evaluate(split: string): Promise<number> {
    const { environment, policy } = this.setup;
    const request = this.requestWith(undefined);
    return meanOf(
      (await play(environment, policy, environment.splits[split]!, request)).map(hasSucceeded),
    );
  }

  private requestWith(random: Random | undefined): Request {
    return { wants: this.gathering.wants, random: random && (() => random.fraction()) };
  }

  private async rollOut(tasks: readonly unknown[], random: Random): Promise<Episode[]> {
    const { environment, policy } = this.setup;
    const request = this.requestWith(random);
    const episodes = await play(environment, policy, tasks, request);
    if (!request.wants.has("hindsight")) return episodes;

    const transcripts = episodes.map(({ transcript }) => transcript);
    const judged = await asking("policy", "in `judge`", () => policy.judge!(transcripts, request));
    episodes.forEach((episode, index) => (episode.hindsight = judged?.[index] ?? []));
    return episodes;
  }

  private score(episodes: readonly Episode[], step: number): Promise<Scores> {
    const { recipe, params, settings } = this.setup;
    const natives = episodes.map((episode, index) =>
      this.gathering.toNative(episode, Math.floor(index / settings.groupSize)),
    );
    return recipe.score(natives, { step, params });
  }

  /** A verdict teaches nothing unless it means something, as a language model's does from the start. */
  private async ground(): Promise<void> {
    const { environment, policy, seed } = this.setup;
    const { wants } = this.gathering;
    const { warmup } = environment.splits;
    if (!(wants.has("assessment") || wants.has("hindsight")) || !policy.ground || !warmup) return;

    const episodes = await play(
      environment,
      policy,
      warmup,
      this.requestWith(new Random(hashOf(seed, "warmup"))),
    );
    const progress = episodes.map(({ outcomes }) =>
      outcomes.map((outcome) => Number(outcome.progress)),
    );
    if (progress.flat().some(Number.isNaN)) {
      refuse(
        "environment",
        "an environment with a `warmup` split has to report `progress` for each step",
      );
    }
    const transcripts = episodes.map(({ transcript }) => transcript);
    await asking("policy", "in `ground`", () => policy.ground!(transcripts, progress));
  }
}
