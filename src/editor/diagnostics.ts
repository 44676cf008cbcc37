/**
 * Converts a file's errors and findings to LSP diagnostics, with quick fixes for misspelt names.
 */

import {
  CodeActionKind,
  DiagnosticSeverity,
  DiagnosticTag,
  type CodeAction,
  type Diagnostic as LspDiagnostic,
} from "vscode-languageserver/node";
import { checkFile, spanOf } from "../api/check-file.js";
import { fileLoader } from "../api/loader.js";
import { loadTests } from "../api/program.js";
import { RewardError, type Diagnostic } from "../base/diagnostic.js";
import type { Source, Span } from "../base/source.js";
import { quote, suggestedBy } from "../base/wording.js";
import { declarationsOf, loadModules, type Module } from "../compiler/lower/modules.js";
import { parse } from "../parser/parse.js";
import { shortWitness } from "../report/check/text.js";
import type { Workspace } from "./workspace.js";

/** The data that the client sends back with a diagnostic when it asks for quick fixes. */
interface QuickFixData {
  readonly replacement?: string;
}

export function diagnosticsOf(source: Source, workspace: Workspace): LspDiagnostic[] {
  const { verdict, diagnostics } = checkFile(source, {}, workspace.read);
  return [...diagnostics, ...(verdict ? errorsOfTests(source, workspace) : [])].map(
    (diagnostic) => {
      const { code, severity, hint } = diagnostic;
      const span = spanOf(diagnostic, source);
      const isInThisFile = span.source === source;
      const data: QuickFixData = { replacement: isInThisFile ? suggestedBy(hint) : undefined };
      return {
        range: workspace.locationOf(isInThisFile ? span : importOf(span, source, workspace)).range,
        severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
        source: "rewardc",
        code,
        message: messageOf(diagnostic),
        tags: code === "unused" ? [DiagnosticTag.Unnecessary] : undefined,
        relatedInformation: isInThisFile
          ? undefined
          : [{ location: workspace.locationOf(span), message: "here" }],
        data,
      };
    },
  );
}

function errorsOfTests(source: Source, { read }: Workspace): readonly Diagnostic[] {
  try {
    loadTests(source, read);
    return [];
  } catch (thrown) {
    return RewardError.causesOf(thrown);
  }
}

function messageOf({ message, label, notes = [], hint, witness }: Diagnostic): string {
  const episodes = witness && (shortWitness(witness) ?? ["too long to show; see `rewardc check`"]);
  return [
    label ? `${message}: ${label}` : message,
    ...notes,
    ...(hint ? [`hint: ${hint}`] : []),
    ...(episodes ? ["witness:", ...episodes] : []),
  ].join("\n");
}

/** The `use` line that imports the file of `span`. A diagnostic in another file is shown there. */
function importOf(span: Span, source: Source, { read }: Workspace): Span {
  const parsed = parse(source);
  const [root] = loadModules(parsed, fileLoader(parsed, read), []).used as [Module];
  const seen = new Set<Module>();
  const leadsThere = (module: Module | undefined): boolean => {
    if (!module || seen.has(module)) return false;
    seen.add(module);
    return (
      module.tree.source.path === span.source.path || [...module.uses.values()].some(leadsThere)
    );
  };
  const use = declarationsOf(root, "use").find(({ name }) => leadsThere(root.uses.get(name.value)));
  return use?.span ?? { source, start: 0, end: 0 };
}

export function fixesFor(uri: string, diagnostics: readonly LspDiagnostic[]): CodeAction[] {
  return diagnostics.flatMap((diagnostic) => {
    const newText = (diagnostic.data as QuickFixData | undefined)?.replacement;
    if (diagnostic.source !== "rewardc" || !newText) return [];
    return {
      title: `Change to ${quote(newText)}`,
      kind: CodeActionKind.QuickFix,
      isPreferred: true,
      diagnostics: [diagnostic],
      edit: { changes: { [uri]: [{ range: diagnostic.range, newText }] } },
    };
  });
}
