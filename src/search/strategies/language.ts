/**
 * A language model as the meta-optimizer, as in DERL's paper. It writes one word on each line, held
 * to those that the grammar allows, and its probabilities are over those alone. Warming up is the
 * same update as learning from a round, with an advantage of 1 for every formula.
 */

import { hashOf, Random } from "../../base/random.js";
import { withDefaults, type Options } from "../../trainer/naming.js";
import {
  LanguageModel,
  MODEL_OPTIONS,
  type Part,
  type Practice,
} from "../../trainer/policies/language/model.js";
import { advantagesOf, WARM_UP_FORMULAS, type Optimizer, type Rated } from "../optimizer.js";
import { Draft } from "../space/draft.js";
import { sampleFormulas } from "../space/sampling.js";
import type { Word } from "../space/words.js";

/** It ends a formula. */
const END = ";";
const WARM_UP = { batch: 4, learningRate: 0.002 };
const GRPO = { updates: 2, learningRate: 0.001 };
const BOUNDS = { clipLow: 0.3, clipHigh: 0.3, kl: 0 };

export class LanguageOptimizer implements Optimizer {
  private readonly prompt: string;

  static async open(
    name: string,
    given: Options,
    words: readonly Word[],
    seed: number,
  ): Promise<LanguageOptimizer> {
    const defaults = { ...MODEL_OPTIONS, warmup: WARM_UP_FORMULAS };
    const options = withDefaults("optimizer", given, defaults, ["warmup"]);
    const model = await LanguageModel.open("optimizer", name, options, seed);
    const formulas = sampleFormulas(words, options.warmup, new Random(hashOf(seed, "warm-up")));
    return new LanguageOptimizer(model, words, formulas);
  }

  private constructor(
    private readonly model: LanguageModel,
    private readonly words: readonly Word[],
    /** Those that it has yet to warm up on. That takes minutes, so opening does not wait for it. */
    private readonly examples: Word[][],
  ) {
    const signals = words.filter(({ role }) => role === "signal").map(({ text }) => text);
    this.prompt = `Write a reward formula over ${signals.join(", ")}. The first is the goal.`;
  }

  async write(count: number, random: Random): Promise<(readonly Word[])[]> {
    await this.warmUp();
    const formulas: (readonly Word[])[] = [];
    for (let drafts = new Array<Draft>(count).fill(Draft.EMPTY); drafts.length > 0;) {
      const scripts = drafts.map((draft) => ({
        prompt: this.prompt,
        parts: [...draft.words.map(({ text }) => ({ given: `${text}\n` })), this.choiceAt(draft)],
      }));
      const written = await this.model.write(scripts, () => random.fraction());
      drafts = drafts.flatMap((draft, at) => {
        const word = this.words.find(({ text }) => text === written[at]!.texts[0]);
        if (!word) formulas.push(draft.words);
        return word ? draft.with(word)! : [];
      });
    }
    return formulas;
  }

  async learn(round: readonly Rated[]): Promise<void> {
    await this.warmUp();
    const advantages = advantagesOf(round);
    if (!advantages) return;
    const formulas = round.map(({ formula }) => formula);
    const lessons = await this.practiceOf(formulas, advantages);
    for (let update = 0; update < GRPO.updates; update++) await this.descend(lessons, GRPO);
  }

  close(): void {
    this.model.close();
  }

  private async warmUp(): Promise<void> {
    while (this.examples.length > 0) {
      const batch = this.examples.splice(0, WARM_UP.batch);
      await this.descend(await this.practiceOf(batch, new Array(batch.length).fill(1)), WARM_UP);
    }
  }

  private descend(
    lessons: Practice[],
    { learningRate }: { learningRate: number },
  ): Promise<unknown> {
    return this.model.learn(lessons, [], { ...BOUNDS, learningRate });
  }

  private choiceAt(draft: Draft): Part {
    const texts = this.words.filter((word) => draft.with(word)).map(({ text }) => text);
    return { among: draft.canEnd ? [...texts, END] : texts };
  }

  private async practiceOf(
    formulas: readonly (readonly Word[])[],
    advantages: readonly number[],
  ): Promise<Practice[]> {
    const recitals = formulas.map((formula) => {
      const drafts = [Draft.EMPTY];
      for (const word of formula) drafts.push(drafts.at(-1)!.with(word)!);
      const parts = drafts.map((draft) => this.choiceAt(draft));
      return { prompt: this.prompt, parts, texts: [...formula.map(({ text }) => text), END] };
    });
    return (await this.model.recite(recitals)).map(({ sample, tokens }, at) => ({
      sample,
      advantages: new Array<number>(tokens).fill(advantages[at]!),
    }));
  }
}
