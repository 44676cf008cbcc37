/**
 * Workflow commands, which GitHub Actions shows as annotations. The runner reads one command from
 * a line, so a user's text stands only inside a command, and never with a line break.
 */

import { fullMessage, spanOf, type FileCheck } from "../../api/check-file.js";
import type { Diagnostic } from "../../base/diagnostic.js";
import { positionOf, type Source } from "../../base/source.js";
import { printable } from "../../base/wording.js";
import { portablePath } from "./paths.js";
import { summaryOf } from "./summary.js";

export function printAnnotations(checks: readonly FileCheck[]): string {
  const annotations = checks.flatMap(({ source, diagnostics }) =>
    diagnostics.map((diagnostic) => annotation(diagnostic, source)),
  );
  return [...annotations, summaryOf(checks), ""].join("\n");
}

function annotation(diagnostic: Diagnostic, checked: Source): string {
  const { code: rule, severity, hint } = diagnostic;
  const span = spanOf(diagnostic, checked);
  const { line, column } = positionOf(span);
  const file = escapeProperty(portablePath(span.source.path));
  const properties = `file=${file},line=${line},col=${column},title=${escapeProperty(rule)}`;

  const lines = [fullMessage(diagnostic)];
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
