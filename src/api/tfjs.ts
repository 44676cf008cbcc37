/** `rewardc/tfjs`: a recipe as a function of tensors. This has to keep working for good. */

import type { Tensor } from "../runtime/backends/tfjs/library.js";
import { loadTfjs } from "../runtime/backends/tfjs/load.js";
import { scoreTensors } from "../runtime/backends/tfjs/score.js";
import { compileSteps } from "../runtime/backends/tfjs/steps.js";
import { sourcesOfBatch } from "../runtime/batch/inputs.js";
import { shapeOf, type Layout } from "../runtime/batch/layout.js";
import type { Offsets, Results } from "../runtime/scoring/scores.js";
import { expectKeys, expectRecord } from "./options.js";
import { scorerOf, withScoring, type ScoreOptions } from "./recipe.js";
import { openSource, SOURCE_OPTIONS, type SourceOptions } from "./source.js";

export type { ScoreOptions, Tensor };

export type CompileOptions = SourceOptions;

export interface TensorBatch extends Omit<Layout, "vocabulary"> {
  /**
   * By the name of each input that the recipe reads. Numbers and bools are a vector or an array,
   * logits a matrix with a row for each token, and texts and lists an array.
   */
  readonly columns: Readonly<Record<string, Tensor | ArrayLike<unknown> | undefined>>;
}

/** The tensors are the caller's. `tf.dispose(scores)` frees them, and takes only plain types. */
export type TensorScores<T extends Tensor = Tensor> = Omit<
  Results<T, T>,
  "offsets" | "warnings"
> & {
  readonly offsets: Readonly<Offsets>;
  readonly warnings: string[];
};

export type TensorRecipe<T extends Tensor = Tensor> = (
  batch: TensorBatch,
  options?: ScoreOptions,
) => Promise<TensorScores<T>>;

/** `compile<tf.Tensor>(…)` gives the results the type that they have. */
export async function compile<T extends Tensor = Tensor>(
  source: string,
  options: CompileOptions = {},
): Promise<TensorRecipe<T>> {
  expectKeys(options, "compile", SOURCE_OPTIONS);
  const { specification, graders } = openSource(source, options);
  const { program } = specification;
  const scorer = scorerOf(specification, graders);
  const sources = sourcesOfBatch(program, graders);
  const compiled = compileSteps(program, sources);
  const tf = await loadTfjs();

  return (batch, settings = {}) =>
    withScoring(scorer, settings, (scoring) => {
      expectRecord(batch, "the batch");
      expectKeys(batch, "batch", ["groups", "steps", "tokens", "columns"]);
      expectRecord(batch.columns, "`columns`");
      const call = { tf, compiled, scoring, shape: shapeOf(program, sources, batch) };
      return scoreTensors(call, batch.columns) as Promise<TensorScores<T>>;
    });
}
