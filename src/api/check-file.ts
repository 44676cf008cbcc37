/** Checks one file, from its text to the checker's verdict. Errors are returned as diagnostics. */

import { refuse, RewardError, type Diagnostic } from "../base/diagnostic.js";
import { positionOf, type Source, type Span } from "../base/source.js";
import { didYouMean, listOf, quote } from "../base/wording.js";
import { checkSpecification, type Verdict } from "../checker/check.js";
import { canonicalName, type Program } from "../compiler/program.js";
import { setParams } from "../runtime/scoring/params.js";
import type { Read } from "./loader.js";
import { loadSpecification } from "./program.js";

export type Params = Readonly<Record<string, number>>;

export interface FileCheck {
  readonly source: Source;
  /** The verdict is absent if an error kept the checker from running. */
  readonly verdict?: Verdict;
  readonly diagnostics: readonly Diagnostic[];
  /**
   * The names of the file's params, and the settings that apply to them. Absent unless it compiles.
   */
  readonly params?: { readonly names: readonly string[]; readonly applied: Params };
}

/** Ignores settings for params that the file lacks. `expectApplied` reports those. */
export function checkFile(source: Source, settings: Params, read?: Read): FileCheck {
  let params: FileCheck["params"];
  try {
    const specification = loadSpecification(source, read);
    const { program } = specification;
    params = { names: [...program.params.keys()], applied: settingsFor(program, settings) };
    const verdict = checkSpecification(specification, setParams(program, params.applied));
    return { source, params, verdict, diagnostics: verdict.diagnostics };
  } catch (thrown) {
    return { source, params, diagnostics: RewardError.causesOf(thrown) };
  }
}

function settingsFor(program: Program, settings: Params): Params {
  const isParam = (name: string): boolean =>
    program.params.has(canonicalName(program, name) ?? name);
  return Object.fromEntries(Object.entries(settings).filter(([name]) => isParam(name)));
}

/**
 * Refuses a setting that applies to no file, unless a file that failed to compile might have the
 * param.
 */
export function expectApplied(settings: Params, checks: readonly FileCheck[]): void {
  const stray = Object.keys(settings).find(
    (name) =>
      settings[name] !== undefined &&
      checks.every(({ params }) => params && !Object.hasOwn(params.applied, name)),
  );
  if (stray === undefined) return;

  const names = [...new Set(checks.flatMap(({ params }) => params!.names))];
  const [lack, have] =
    checks.length === 1 ? ["the recipe has no", "it has"] : ["no file has a", "they have"];
  refuse("param", `${lack} param ${quote(stray)}`, {
    hint: didYouMean(stray, names) ?? `${have} ${listOf(names.map(quote), "and") || "none"}`,
  });
}

/** A diagnostic's span. One that concerns the whole file is placed at the file's start. */
export function spanOf({ span }: Diagnostic, source: Source): Span {
  return span ?? { source, start: 0, end: 0 };
}

/** Joins a message and its notes, for formats that have no place for notes. */
export function fullMessage({ message, notes = [] }: Diagnostic): string {
  return notes.length > 0 ? `${message}: ${notes.join("; ")}` : message;
}

/** One entry of `rewardc check --format json`. */
export interface CheckResult {
  readonly file: string;
  /** Null for a module, and for a file that does not compile. */
  readonly structure: "stable" | "unstable" | "invalid" | "unknown" | null;
  /** The bounds of `total`, with null for an end that has none. Null where `structure` is. */
  readonly range: readonly [low: number | null, high: number | null] | null;
  readonly diagnostics: readonly {
    readonly rule: string;
    readonly severity: "error" | "warning";
    /** The path of a used file, if the diagnostic points into one. */
    readonly file?: string;
    readonly line: number;
    readonly column: number;
    readonly message: string;
    readonly hint?: string;
    /** Native episodes that show the finding when they are scored. */
    readonly witness?: readonly Readonly<Record<string, unknown>>[];
  }[];
}

export function toResult({ source, verdict, diagnostics }: FileCheck): CheckResult {
  const bound = (end: number): number | null => (Number.isFinite(end) ? end + 0 : null); // never -0
  return {
    file: source.path,
    structure: verdict?.structure ?? null,
    range: verdict?.range ? [bound(verdict.range.low), bound(verdict.range.high)] : null,
    diagnostics: diagnostics.map((diagnostic) => {
      const { code: rule, severity, hint, witness } = diagnostic;
      const span = spanOf(diagnostic, source);
      return {
        rule,
        severity,
        ...(span.source !== source && { file: span.source.path }),
        ...positionOf(span),
        message: fullMessage(diagnostic),
        ...(hint && { hint }),
        ...(witness && { witness }),
      };
    }),
  };
}
