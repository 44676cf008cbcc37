/** The one loop: roll out groups, score them with the recipe, and update the policy. */

import type { Recipe } from "../api/recipe.js";
import { refuse, RewardError, type Diagnostic } from "../base/diagnostic.js";
import { show } from "../base/json.js";
import { hashOf, Random } from "../base/random.js";
import type { Program } from "../compiler/program.js";
import type { Scores } from "../runtime/scoring/scores.js";
import { asking } from "./blame.js";
import type { Environment } from "./environment.js";
import { Gathering } from "./gathering.js";
import { numbersIn } from "./intake.js";
import { lessonOf } from "./lessons.js";
import { meanOrZero, measure, type Scored, type StepMetrics } from "./metrics.js";
import { hasSucceeded, play, type Episode, type Start } from "./playing.js";
import type { Lesson, Policy, Request } from "./policy.js";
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
  /** It stays true after an update that failed, which may have left the policy half changed. */
  isUpdating = false;
  private readonly gathering: Gathering;

  constructor(private readonly setup: Setup) {
    this.gathering = new Gathering(setup.program, setup.policy);
  }

  async step(): Promise<Trained> {
    const { seed, settings } = this.setup;
    const { steps: step, episodes } = this.progress;
    if (step === 0) await this.ground();

    const random = new Random(hashOf(seed, "step", step));
    const [batch, rounds] = [[] as Scored[], [] as Scores[]];
    const kept = (): Scored[] => batch.filter(({ row }) => row.keep);
    while (
      rounds.length < settings.rounds &&
      kept().length < settings.groups * settings.groupSize
    ) {
      const played = await this.rollOut(random, hashOf(seed, step, rounds.length));
      const scores = await this.score(played, step);
      rounds.push(scores);
      scores.rows().forEach((row, index) => batch.push({ episode: played[index]!, row }));
    }

    const discount = this.gathering.wants.has("value") ? settings.discount : undefined;
    const lessons = kept().map(({ episode, row }) => lessonOf(episode, row, discount));
    const losses = lessons.length > 0 ? await this.update(lessons) : {};

    this.progress = { steps: step + 1, episodes: episodes + batch.length };
    const metrics = {
      step,
      episodes: this.progress.episodes,
      ...measure(batch, rounds),
      losses,
    };
    return { metrics, batch, warnings: rounds.flatMap(({ warnings }) => warnings) };
  }

  /** The share of a split's tasks that the policy solves with its likeliest actions. */
  async evaluate(split: string): Promise<number> {
    const { environment, policy } = this.setup;
    const episodes = await play(
      environment,
      policy,
      this.allOf(split),
      this.requestWith(undefined),
    );
    return meanOrZero(episodes.map(hasSucceeded));
  }

  private allOf(split: string): Start[] {
    const tasks = this.setup.environment.splits[split]!;
    return tasks.map((_, index) => ({ split, index, seed: hashOf(split, index) >>> 0 }));
  }

  private requestWith(random: Random | undefined): Request {
    return { wants: this.gathering.wants, random: random && (() => random.fraction()) };
  }

  private async rollOut(random: Random, salt: number): Promise<Episode[]> {
    const { environment, policy, settings } = this.setup;
    const starts = Array.from({ length: settings.groups }, (_, group) => {
      const index = random.whole(0, environment.splits.train!.length - 1);
      const start = { split: "train", index, seed: hashOf(salt, group) >>> 0 };
      return new Array<Start>(settings.groupSize).fill(start);
    });
    const request = this.requestWith(random);
    const episodes = await play(environment, policy, starts.flat(), request);
    if (!request.wants.has("hindsight")) return episodes;

    const transcripts = episodes.map(({ transcript }) => transcript);
    const judged = await asking("policy", "in `judge`", () => policy.judge!(transcripts, request));
    episodes.forEach((episode, index) => {
      episode.hindsight = judged?.[index];
      if (episode.hindsight?.length === episode.outcomes.length) return;
      refuse("policy", "`judge` should give a number for each turn of each transcript");
    });
    return episodes;
  }

  private async score(episodes: readonly Episode[], step: number): Promise<Scores> {
    const { recipe, params, settings } = this.setup;
    const natives = episodes.map((episode, index) =>
      this.gathering.toNative(episode, Math.floor(index / settings.groupSize)),
    );
    try {
      return await recipe.score(natives, { step, params });
    } catch (thrown) {
      throw new RewardError(
        RewardError.causesOf(thrown).map((cause) => placed(cause, episodes, step)),
      );
    }
  }

  private async update(lessons: readonly Lesson[]): Promise<Record<string, number>> {
    const { policy, settings } = this.setup;
    this.isUpdating = true;
    const doing = `in \`update\`, at training step ${this.progress.steps}`;
    const report = await asking("policy", doing, () => policy.update(lessons, { ...settings }));
    this.isUpdating = false;
    return numbersIn(report);
  }

  /** A verdict teaches nothing unless it means something, as a language model's does from the start. */
  private async ground(): Promise<void> {
    const { environment, policy, seed } = this.setup;
    const { wants } = this.gathering;
    const { warmup } = environment.splits;
    if (!(wants.has("assessment") || wants.has("hindsight")) || !policy.ground || !warmup) return;

    const request = this.requestWith(new Random(hashOf(seed, "warmup")));
    const episodes = await play(environment, policy, this.allOf("warmup"), request);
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

/** Scoring knows an episode only by its place in the batch. */
function placed(cause: Diagnostic, episodes: readonly Episode[], step: number): Diagnostic {
  const { data } = cause;
  const { instruction, turns } = (data && episodes[data.episode]?.transcript) ?? {};
  const action = data?.step === undefined ? undefined : turns?.[data.step]?.decision.action;
  const facts = [
    `at training step ${step}`,
    instruction && `in ${show(instruction)}`,
    action && `after ${show(action)}`,
  ];
  return {
    ...cause,
    notes: [`that was ${facts.filter(Boolean).join(", ")}`, ...(cause.notes ?? [])],
  };
}
