/**
 * A language model as the meta-optimizer, as in DERL's paper. It writes one token of a candidate on
 * each line, constrained to those that the space allows, and its probabilities are renormalized
 * over them. The warm-up uses the same update as a round, with an advantage of 1 for every sample.
 */

import { hashOf, Random } from "../../base/random.js";
import { withDefaults, type PluginOptions } from "../../experiment/plugin-spec.js";
import {
  LanguageModel,
  MODEL_OPTIONS,
  type RatedSample,
  type ScriptPart,
} from "../../workers/language-model.js";
import { draftsOf, sampleMany, type Draft, type Space, type Tokens } from "../space/space.js";
import { advantagesOf, WARM_UP_SAMPLES, type Optimizer, type Rating } from "./optimizer.js";

/** The text with which the model ends a candidate. */
const END = ";";
const WARM_UP = { batch: 4, learningRate: 0.002 };
const GRPO = { updates: 2, learningRate: 0.001 };
const PPO_SETTINGS = { clipLow: 0.3, clipHigh: 0.3, kl: 0 };

export class LanguageOptimizer implements Optimizer {
  static async open(
    name: string,
    overrides: PluginOptions,
    space: Space,
    seed: number,
  ): Promise<LanguageOptimizer> {
    const defaults = { ...MODEL_OPTIONS, warmup: WARM_UP_SAMPLES };
    const options = withDefaults("optimizer", overrides, defaults, ["warmup"]);
    const model = await LanguageModel.open("optimizer", name, options, seed);
    const examples = sampleMany(space, options.warmup, new Random(hashOf(seed, "warm-up")));
    return new LanguageOptimizer(model, space, examples);
  }

  private constructor(
    private readonly model: LanguageModel,
    private readonly space: Space,
    /**
     * The samples that are left for the warm-up. The warm-up takes minutes, so it is deferred
     * until first use.
     */
    private readonly examples: Tokens[],
  ) {}

  async write(count: number, random: Random): Promise<Tokens[]> {
    await this.warmUp();
    const candidates: Tokens[] = [];
    for (let drafts = new Array<Draft>(count).fill(this.space.empty); drafts.length > 0;) {
      const scripts = drafts.map((draft) => ({
        prompt: this.space.prompt,
        parts: [...draft.tokens.map((token) => ({ given: `${token}\n` })), this.choiceAt(draft)],
      }));
      const generations = await this.model.write(scripts, () => random.fraction());
      drafts = drafts.flatMap((draft, at) => {
        const token = generations[at]!.texts[0]!;
        if (token === END) candidates.push(draft.tokens);
        return token === END ? [] : draft.with(token)!;
      });
    }
    return candidates;
  }

  async learn(round: readonly Rating[]): Promise<void> {
    await this.warmUp();
    const advantages = advantagesOf(round);
    if (!advantages) return;
    const candidates = round.map(({ tokens }) => tokens);
    const lessons = await this.ratedSamplesOf(candidates, advantages);
    for (let step = 0; step < GRPO.updates; step++) await this.update(lessons, GRPO);
  }

  close(): void {
    this.model.close();
  }

  private async warmUp(): Promise<void> {
    while (this.examples.length > 0) {
      const batch = this.examples.splice(0, WARM_UP.batch);
      await this.update(await this.ratedSamplesOf(batch, new Array(batch.length).fill(1)), WARM_UP);
    }
  }

  private update(
    lessons: RatedSample[],
    { learningRate }: { learningRate: number },
  ): Promise<unknown> {
    return this.model.learn(lessons, [], { ...PPO_SETTINGS, learningRate });
  }

  private choiceAt(draft: Draft): ScriptPart {
    const texts = this.space.vocabulary.filter((token) => draft.with(token));
    return { among: draft.canEnd ? [...texts, END] : texts };
  }

  private async ratedSamplesOf(
    candidates: readonly Tokens[],
    advantages: readonly number[],
  ): Promise<RatedSample[]> {
    const scripts = candidates.map((tokens) => {
      const parts = draftsOf(this.space, tokens)!.map((draft) => this.choiceAt(draft));
      return { prompt: this.space.prompt, parts, texts: [...tokens, END] };
    });
    return (await this.model.recite(scripts)).map(({ sample, tokens }, at) => ({
      sample,
      advantages: new Array<number>(tokens).fill(advantages[at]!),
    }));
  }
}
