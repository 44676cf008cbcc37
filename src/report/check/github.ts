/**
 * Workflow commands, which GitHub Actions shows as annotations. The runner reads one command from
 * a line, so a user's text stands only inside a command, and never with a line break.
 */

import { fullMessage, spanOf, type Examination, type Problem } from "../../api/examine.js";
import { printable } from "../../base/diagnostic.js";
import { positionOf, type Source } from "../../base/source.js";
import { portablePath } from "./paths.js";
import { summaryOf } from "./summary.js";

export function printAnnotations(examinations: readonly Examination[]): string {
  const annotations = examinations.flatMap(({ source, problems }) =>
    problems.map((problem) => annotation(problem, source)),
  );
  return [...annotations, summaryOf(examinations), ""].join("\n");
}

function annotation(problem: Problem, checked: Source): string {
  const { rule, severity, hint } = problem;
  const span = spanOf(problem, checked);
  const { line, column } = positionOf(span);
  const file = escapeProperty(portablePath(span.source.path));
  const properties = `file=${file},line=${line},col=${column},title=${escapeProperty(rule)}`;

  const lines = [fullMessage(problem)];
  if (span.source !== checked) lines.push(`found while checking ${checked.path}`);
  if (hint) lines.push(`hint: ${hint}`);
  return `::${severity} ${properties}::${escapeData(lines.map(printable).join("\n"))}`;
}

function escapeData(text: string): string {
  return printable(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
