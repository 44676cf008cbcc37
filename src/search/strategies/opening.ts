/** The meta-optimizers that have a name. TensorFlow.js is loaded on demand. */

import { refuse } from "../../base/diagnostic.js";
import { quote } from "../../base/wording.js";
import { namingOf } from "../../trainer/naming.js";
import type { Choices } from "../choices.js";
import type { Optimizer } from "../optimizer.js";
import { sampleFormulas } from "../space/sampling.js";
import type { Word } from "../space/words.js";
import { LanguageOptimizer } from "./language.js";

export async function openOptimizer(
  { strategy, optimizer, seed }: Pick<Choices, "strategy" | "optimizer" | "seed">,
  words: readonly Word[],
): Promise<Optimizer> {
  if (strategy === "random") {
    return { write: (count, random) => sampleFormulas(words, count, random), learn: () => {} };
  }
  if (optimizer === "embedded") {
    const { DerlOptimizer } = await import("./derl.js");
    return new DerlOptimizer(words, seed);
  }
  const { kind, name, options } = namingOf(optimizer);
  if (kind === "hf" && name) return LanguageOptimizer.open(name, options, words, seed);
  refuse("optimizer", `there is no optimizer ${quote(optimizer)}`, {
    hint: "name `embedded`, or a language model, as in hf:NAME",
  });
}
