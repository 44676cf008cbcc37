/** What every `compile` does first. */

import type { Program } from "../compiler/program.js";
import type { Grader, Graders } from "../runtime/graders.js";
import { Limiter } from "../runtime/limiter.js";
import { expectRecord, expectText, expectWhole } from "./options.js";
import { loadProgram } from "./program.js";

export interface SourceOptions {
  /** Where the source stands: `use` finds files from there, and errors name it. */
  readonly path?: string;
  /** The functions that `input … from name(…)` calls. */
  readonly graders?: Readonly<Record<string, Grader>>;
  /** How many calls of its graders may be open at once. Default: 16. */
  readonly concurrency?: number;
}

export const SOURCE_OPTIONS = ["path", "graders", "concurrency"];

export function gradersOf({ graders = {}, concurrency = 16 }: SourceOptions): Graders {
  expectWhole(concurrency, "concurrency", 1);
  expectRecord(graders, "`graders`");
  return { functions: graders, limiter: new Limiter(concurrency) };
}

export function openSource(
  source: string,
  options: SourceOptions,
): { program: Program; graders: Graders } {
  const { path = "<recipe>" } = options;
  const graders = gradersOf(options);
  expectText(source, "source");
  expectText(path, "path");
  return { program: loadProgram({ path, text: source }), graders };
}
