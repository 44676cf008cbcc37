/** Opens a strategy's meta-optimizer. TensorFlow.js is loaded on demand. */

import { refuse } from "../../base/diagnostic.js";
import { quote } from "../../base/wording.js";
import { parsePluginSpec } from "../../experiment/plugin-spec.js";
import type { SearchSettings } from "../settings.js";
import { sampleMany, type Space } from "../space/space.js";
import { LanguageOptimizer } from "./language.js";
import type { Optimizer } from "./optimizer.js";
import { Surrogate } from "./surrogate.js";

export async function openOptimizer(
  { strategy, optimizer, seed }: Pick<SearchSettings, "strategy" | "optimizer" | "seed">,
  space: Space,
): Promise<Optimizer> {
  if (strategy === "random") {
    return { write: (count, random) => sampleMany(space, count, random), learn: () => {} };
  }
  if (strategy === "surrogate") return new Surrogate(space);
  if (optimizer === "embedded") {
    const { DerlOptimizer } = await import("./derl.js");
    return new DerlOptimizer(space, seed);
  }
  const { kind, name, options } = parsePluginSpec(optimizer);
  if (kind === "hf" && name) return LanguageOptimizer.open(name, options, space, seed);
  refuse("optimizer", `there is no optimizer ${quote(optimizer)}`, {
    hint: "name `embedded`, or a language model, as in hf:NAME",
  });
}
