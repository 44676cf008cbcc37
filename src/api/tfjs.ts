/**
 * The entry point `rewardc/tfjs`: a recipe as a function of tensors. Every export here is public.
 */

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
   * The column of each input that the recipe reads, by name. Numbers and bools are a vector or an
   * array, logits a matrix with a row for each token, and texts and lists an array.
   */
  readonly columns: Readonly<Record<string, Tensor | ArrayLike<unknown> | undefined>>;
}

/**
 * The caller owns these tensors, and frees them with `tf.dispose(scores)`. That function's
 * signature accepts only plain object types and mutable arrays, hence the two overrides.
 */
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

/**
 * Compiles a recipe for tensors. `compile<tf.Tensor>(…)` types the results as tfjs's own tensors.
 */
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
