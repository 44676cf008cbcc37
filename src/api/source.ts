/**
 * The first half of every `compile`: it validates the options, and loads the recipe and its
 * graders.
 */

import type { Specification } from "../compiler/lower/specification.js";
import { Graders, type Grader } from "../runtime/graders/graders.js";
import { expectRecord, expectSeconds, expectText, expectWhole } from "./options.js";
import { loadRecipe } from "./program.js";

export interface SourceOptions {
  /** The source's path. `use` resolves files relative to it, and errors name it. */
  readonly path?: string;
  /** The functions that `input … from name(…)` calls. */
  readonly graders?: Readonly<Record<string, Grader>>;
  /** How many calls of its graders may be open at once. Default: 16. */
  readonly concurrency?: number;
  /** The time limit for one call of a grader, in seconds. Default: 600. */
  readonly graderTimeout?: number;
}

export const SOURCE_OPTIONS = ["path", "graders", "concurrency", "graderTimeout"];

export function gradersOf(options: SourceOptions): Graders {
  const { graders = {}, concurrency = 16, graderTimeout = 600 } = options;
  expectSeconds(graderTimeout, "graderTimeout");
  expectWhole(concurrency, "concurrency", 1);
  expectRecord(graders, "`graders`");
  return new Graders(graders, { concurrency, timeout: graderTimeout });
}

export function openSource(
  source: string,
  options: SourceOptions,
): { specification: Specification; graders: Graders } {
  const { path = "<recipe>" } = options;
  const graders = gradersOf(options);
  expectText(source, "source");
  expectText(path, "path");
  return { specification: loadRecipe({ path, text: source }), graders };
}
