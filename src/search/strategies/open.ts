/** Opens a meta-optimizer by its name. TensorFlow.js is loaded on demand. */

import { refuse } from "../../base/diagnostic.js";
import { quote } from "../../base/wording.js";
import { parsePluginSpec } from "../../experiment/plugin-spec.js";
import type { Optimizer } from "../optimizer.js";
import type { SearchSettings } from "../settings.js";
import { sampleFormulas } from "../space/sampling.js";
import type { Token } from "../space/vocabulary.js";
import { LanguageOptimizer } from "./language.js";

export async function openOptimizer(
  { strategy, optimizer, seed }: Pick<SearchSettings, "strategy" | "optimizer" | "seed">,
  vocabulary: readonly Token[],
): Promise<Optimizer> {
  if (strategy === "random") {
    return { write: (count, random) => sampleFormulas(vocabulary, count, random), learn: () => {} };
  }
  if (optimizer === "embedded") {
    const { DerlOptimizer } = await import("./derl.js");
    return new DerlOptimizer(vocabulary, seed);
  }
  const { kind, name, options } = parsePluginSpec(optimizer);
  if (kind === "hf" && name) return LanguageOptimizer.open(name, options, vocabulary, seed);
  refuse("optimizer", `there is no optimizer ${quote(optimizer)}`, {
    hint: "name `embedded`, or a language model, as in hf:NAME",
  });
}
