import type { Examination, Problem } from "../../api/examine.js";
import { counted } from "../../base/wording.js";

/** As in "3 files: 1 error, 0 warnings". */
export function summaryOf(examinations: readonly Examination[]): string {
  const problems = examinations.flatMap(({ problems }) => problems);
  const tally = (severity: Problem["severity"]): string =>
    counted(problems.filter((problem) => problem.severity === severity).length, severity);
  return `${counted(examinations.length, "file")}: ${tally("error")}, ${tally("warning")}`;
}
