/**
 * A language model as the meta-optimizer, as in DERL's paper. It writes one token of the formula on
 * each line, constrained to those that the grammar allows, and its probabilities are renormalized
 * over them. The warm-up uses the same update as a round, with an advantage of 1 for every formula.
 */

import { hashOf, Random } from "../../base/random.js";
import { withDefaults, type PluginOptions } from "../../experiment/plugin-spec.js";
import {
  LanguageModel,
  MODEL_OPTIONS,
  type RatedSample,
  type ScriptPart,
} from "../../workers/language-model.js";
import { advantagesOf, WARM_UP_FORMULAS, type Optimizer, type RatedFormula } from "../optimizer.js";
import { Draft } from "../space/draft.js";
import { sampleFormulas } from "../space/sampling.js";
import type { Token } from "../space/vocabulary.js";

/** The text with which the model ends a formula. */
const END = ";";
const WARM_UP = { batch: 4, learningRate: 0.002 };
const GRPO = { updates: 2, learningRate: 0.001 };
const PPO_SETTINGS = { clipLow: 0.3, clipHigh: 0.3, kl: 0 };

export class LanguageOptimizer implements Optimizer {
  private readonly prompt: string;

  static async open(
    name: string,
    overrides: PluginOptions,
    vocabulary: readonly Token[],
    seed: number,
  ): Promise<LanguageOptimizer> {
    const defaults = { ...MODEL_OPTIONS, warmup: WARM_UP_FORMULAS };
    const options = withDefaults("optimizer", overrides, defaults, ["warmup"]);
    const model = await LanguageModel.open("optimizer", name, options, seed);
    const formulas = sampleFormulas(
      vocabulary,
      options.warmup,
      new Random(hashOf(seed, "warm-up")),
    );
    return new LanguageOptimizer(model, vocabulary, formulas);
  }

  private constructor(
    private readonly model: LanguageModel,
    private readonly vocabulary: readonly Token[],
    /**
     * The formulas that are left for the warm-up. The warm-up takes minutes, so it is deferred
     * until first use.
     */
    private readonly examples: Token[][],
  ) {
    const signals = vocabulary.filter(({ role }) => role === "signal").map(({ text }) => text);
    this.prompt = `Write a reward formula over ${signals.join(", ")}. The first is the goal.`;
  }

  async write(count: number, random: Random): Promise<(readonly Token[])[]> {
    await this.warmUp();
    const formulas: (readonly Token[])[] = [];
    for (let drafts = new Array<Draft>(count).fill(Draft.EMPTY); drafts.length > 0;) {
      const scripts = drafts.map((draft) => ({
        prompt: this.prompt,
        parts: [...draft.tokens.map(({ text }) => ({ given: `${text}\n` })), this.choiceAt(draft)],
      }));
      const generations = await this.model.write(scripts, () => random.fraction());
      drafts = drafts.flatMap((draft, at) => {
        const token = this.vocabulary.find(({ text }) => text === generations[at]!.texts[0]);
        if (!token) formulas.push(draft.tokens);
        return token ? draft.with(token)! : [];
      });
    }
    return formulas;
  }

  async learn(round: readonly RatedFormula[]): Promise<void> {
    await this.warmUp();
    const advantages = advantagesOf(round);
    if (!advantages) return;
    const formulas = round.map(({ formula }) => formula);
    const lessons = await this.ratedSamplesOf(formulas, advantages);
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
    const texts = this.vocabulary.filter((token) => draft.with(token)).map(({ text }) => text);
    return { among: draft.canEnd ? [...texts, END] : texts };
  }

  private async ratedSamplesOf(
    formulas: readonly (readonly Token[])[],
    advantages: readonly number[],
  ): Promise<RatedSample[]> {
    const scripts = formulas.map((formula) => {
      const drafts = [Draft.EMPTY];
      for (const token of formula) drafts.push(drafts.at(-1)!.with(token)!);
      const parts = drafts.map((draft) => this.choiceAt(draft));
      return { prompt: this.prompt, parts, texts: [...formula.map(({ text }) => text), END] };
    });
    return (await this.model.recite(scripts)).map(({ sample, tokens }, at) => ({
      sample,
      advantages: new Array<number>(tokens).fill(advantages[at]!),
    }));
  }
}
