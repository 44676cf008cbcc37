import { lower } from "../compiler/lower/lower.js";
import type { Program } from "../compiler/program.js";
import { RewardError, type Diagnostic } from "../parser/diagnostic.js";
import { MAX_ERRORS, parse } from "../parser/parse.js";
import type { Source } from "../parser/source.js";
import { brokenGuards, defaultsOf } from "../runtime/params.js";
import { fileLoader } from "./loader.js";

/** Parses and lowers a recipe, or throws all of its errors, in the order of their places. */
export function loadProgram(source: Source): Program {
  const parsed = parse(source);
  const { program, guards, params, diagnostics } = lower(parsed, fileLoader(parsed));
  const errors = [...diagnostics, ...brokenGuards(guards, defaultsOf(params))];
  if (program && errors.length === 0) return program;

  const files = [...new Set(errors.map(({ span }) => span?.source))];
  const byPlace = ({ span: a }: Diagnostic, { span: b }: Diagnostic): number =>
    files.indexOf(a?.source) - files.indexOf(b?.source) || (a?.start ?? 0) - (b?.start ?? 0);
  throw new RewardError(errors.sort(byPlace).slice(0, MAX_ERRORS));
}
