import type { FileCheck } from "../../api/check-file.js";
import type { Diagnostic } from "../../base/diagnostic.js";
import { counted } from "../../base/wording.js";

/** The last line of a report, such as "3 files: 1 error, 0 warnings". */
export function summaryOf(checks: readonly FileCheck[]): string {
  const diagnostics = checks.flatMap(({ diagnostics }) => diagnostics);
  const tally = (severity: Diagnostic["severity"]): string =>
    counted(diagnostics.filter((diagnostic) => diagnostic.severity === severity).length, severity);
  return `${counted(checks.length, "file")}: ${tally("error")}, ${tally("warning")}`;
}
