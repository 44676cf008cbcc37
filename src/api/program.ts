/** The one way from a source to its lowered form, for every command and for the library. */

import { RewardError, type Diagnostic } from "../base/diagnostic.js";
import type { Source } from "../base/source.js";
import {
  lowerRecipe,
  lowerSpecification,
  lowerTests,
  type Lowered,
  type Suite,
} from "../compiler/lower/lower.js";
import type { Loader } from "../compiler/lower/modules.js";
import type { Specification } from "../compiler/lower/specification.js";
import { defaultsOf, type Program } from "../compiler/program.js";
import { MAX_ERRORS, parse } from "../parser/parse.js";
import type { Parsed } from "../parser/syntax.js";
import { brokenGuards } from "../runtime/scoring/params.js";
import { fileLoader, ParsedSource, type Read } from "./loader.js";

export function loadProgram(source: Source): Program {
  return loadRecipe(source).program;
}

/** Loads a recipe that can be scored. Unlike `loadSpecification`, it refuses a module. */
export function loadRecipe(source: Source): Specification {
  return load(source, lowerRecipe);
}

export function loadTests(source: Source, read?: Read): Suite {
  return load(source, lowerTests, read);
}

export function loadSpecification(source: Source, read?: Read): Specification {
  return load(source, lowerSpecification, read);
}

/** Parses and lowers a file, or throws all of its errors, in the order of their places. */
function load<Result>(
  source: Source,
  lowerFile: (parsed: Parsed, load: Loader) => Lowered<Result>,
  read?: Read,
): Result {
  const isParsed = source instanceof ParsedSource;
  const parsed = isParsed ? source.parsed : parse(source);
  const loader = isParsed ? source.loader : fileLoader(parsed, read);
  const { result, guards, params, diagnostics } = lowerFile(parsed, loader);
  const errors = [...diagnostics, ...brokenGuards(guards, defaultsOf(params))];
  if (result && errors.length === 0) return result;

  const files = [...new Set(errors.map(({ span }) => span?.source))];
  const byPlace = ({ span: a }: Diagnostic, { span: b }: Diagnostic): number =>
    files.indexOf(a?.source) - files.indexOf(b?.source) || (a?.start ?? 0) - (b?.start ?? 0);
  throw new RewardError(errors.sort(byPlace).slice(0, MAX_ERRORS));
}
