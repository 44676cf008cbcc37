/** The space of DERL's paper: one arithmetic formula over the signals, paid once for an episode. */

import type { Random } from "../../../base/random.js";
import type { BaseRecipe } from "../base.js";
import { perEpisode } from "../signals.js";
import { draftsOf, type Draft, type Printed, type Space, type Tokens } from "../space.js";
import { FormulaDraft } from "./draft.js";
import { printFormula } from "./printing.js";
import { sampleFormula } from "./sampling.js";
import { vocabularyOf, type Vocabulary } from "./vocabulary.js";

export class FormulaSpace implements Space {
  readonly vocabulary: Tokens;
  readonly empty: Draft;
  readonly prompt: string;
  private readonly byText: Vocabulary;

  /** `steps` is the length of a full run, to which the schedules are scaled. */
  constructor(
    private readonly base: BaseRecipe,
    steps: number,
  ) {
    this.byText = vocabularyOf(base, steps);
    this.vocabulary = [...this.byText.keys()];
    this.empty = new FormulaDraft(this.byText);
    const signals = base.signals.map(perEpisode).join(", ");
    this.prompt = `Write a reward formula over ${signals}. The first is the goal.`;
  }

  sample(random: Random): Tokens {
    return sampleFormula([...this.byText.values()], random);
  }

  /** Replaces one token by another of its role, if the formula stays well formed. */
  mutate(tokens: Tokens, random: Random): Tokens {
    const at = random.whole(0, tokens.length - 1);
    const { role } = this.byText.get(tokens[at]!)!;
    const { text } = random.pick([...this.byText.values()].filter((token) => token.role === role));
    const mutated = tokens.with(at, text);
    return draftsOf(this, mutated) ? mutated : tokens;
  }

  async print(tokens: Tokens): Promise<Printed> {
    const formula = printFormula(tokens);
    return { formula, source: await this.base.withFormula(formula) };
  }
}
