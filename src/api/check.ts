import { checkFile, expectApplied, toResult, type CheckResult } from "./check-file.js";
import { expectKeys, expectRecord, expectText } from "./options.js";

export interface CheckOptions {
  /** The source's path. `use` resolves files relative to it, and the result names it. */
  readonly path?: string;
  /** Values for params, in place of their defaults. */
  readonly params?: Readonly<Record<string, number>>;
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
