import { checkFile, expectApplied, toResult } from "./check-file.js";
import { expectKeys, expectRecord, expectText } from "./options.js";

export interface CheckOptions {
  /** Where the source stands: `use` finds files from there, and the result names it. */
  readonly path?: string;
  /** Values for params, in place of their defaults. */
  readonly params?: Readonly<Record<string, number>>;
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
    /** Only where the place is in a file that this one uses. */
    readonly file?: string;
    readonly line: number;
    readonly column: number;
    readonly message: string;
    readonly hint?: string;
    /** Native episodes that show the finding when they are scored. */
    readonly witness?: readonly Readonly<Record<string, unknown>>[];
  }[];
}

/** Checks a recipe or module. Its mistakes are in the result, and only a wrong call rejects. */
export async function check(source: string, options: CheckOptions = {}): Promise<CheckResult> {
  expectKeys(options, "check", ["path", "params"]);
  const { path = "<recipe>", params = {} } = options;
  expectText(source, "source");
  expectText(path, "path");
  expectRecord(params, "`params`");
  const checked = checkFile({ path, text: source }, params);
  expectApplied(params, [checked]);
  return toResult(checked);
}
