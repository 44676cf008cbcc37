import type { Examination } from "../../api/examine.js";
import type { Diagnostic } from "../../base/diagnostic.js";
import { counted } from "../../base/wording.js";

/** As in "3 files: 1 error, 0 warnings". */
export function summaryOf(examinations: readonly Examination[]): string {
  const diagnostics = examinations.flatMap(({ diagnostics }) => diagnostics);
  const tally = (severity: Diagnostic["severity"]): string =>
    counted(diagnostics.filter((diagnostic) => diagnostic.severity === severity).length, severity);
  return `${counted(examinations.length, "file")}: ${tally("error")}, ${tally("warning")}`;
}
