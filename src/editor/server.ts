/** The language server. Its only state is the open documents: every request compiles afresh. */

import {
  CodeActionKind,
  createConnection,
  TextDocumentSyncKind,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  type TextEdit,
} from "vscode-languageserver/node";
import { format } from "../api/format.js";
import { RewardError } from "../base/diagnostic.js";
import type { Source } from "../base/source.js";
import { completionsAt } from "./completion.js";
import { CursorContext } from "./cursor-context.js";
import { diagnosticsOf, fixesFor } from "./diagnostics.js";
import { hoverAt } from "./hover.js";
import { Workspace } from "./workspace.js";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  hoverProvider: true,
  completionProvider: { triggerCharacters: ["."] },
  definitionProvider: true,
  documentFormattingProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
};

/** Edits that come within this time of each other are checked together. */
const DEBOUNCE_MS = 10;

/** Serves on standard input and output, until the client asks to exit or disconnects. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const workspace = new Workspace();
  const { documents } = workspace;

  // Any open file may import the one that changed, so all are rechecked, the changed one first.
  const queue = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  function recheck(changed?: string): void {
    queue.clear();
    for (const uri of [changed ?? [], documents.keys()].flat()) queue.add(uri);
    clearTimeout(timer);
    timer = setTimeout(checkNext, DEBOUNCE_MS);
  }
  function checkNext(): void {
    const [uri] = queue;
    if (uri === undefined) return;
    queue.delete(uri);
    timer = setTimeout(checkNext);
    const source = workspace.sourceAt(uri);
    const diagnostics = source ? diagnosticsOf(source, workspace) : [];
    void connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics });
  }

  const atCursor =
    <Answer>(answer: (cursor: CursorContext) => Answer) =>
    ({ textDocument: { uri }, position }: TextDocumentPositionParams): Answer | undefined => {
      const source = workspace.sourceAt(uri);
      return (
        source &&
        answer(new CursorContext(source, documents.get(uri)!.offsetAt(position), workspace.read))
      );
    };

  documents.onDidChangeContent(({ document }) => recheck(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    recheck();
  });
  connection.onDidChangeWatchedFiles(() => recheck());
  connection.onInitialize(() => ({ capabilities: CAPABILITIES, serverInfo: { name: "rewardc" } }));
  connection.onHover(atCursor((cursor) => hoverAt(cursor, workspace)));
  connection.onCompletion(atCursor(completionsAt));
  connection.onDefinition(
    atCursor(({ definition }) => definition && workspace.locationOf(definition)),
  );
  connection.onCodeAction(({ textDocument, context }) =>
    fixesFor(textDocument.uri, context.diagnostics),
  );
  connection.onDocumentFormatting(({ textDocument: { uri } }) => {
    const source = workspace.sourceAt(uri);
    return source && formatEdits(source, workspace);
  });

  documents.listen(connection);
  connection.listen();
}

/** A file with syntax errors gets no edits. Its diagnostics already say why. */
async function formatEdits(source: Source, workspace: Workspace): Promise<TextEdit[]> {
  try {
    const newText = await format(source.text);
    const { range } = workspace.locationOf({ source, start: 0, end: source.text.length });
    return newText === source.text ? [] : [{ range, newText }];
  } catch (thrown) {
    if (thrown instanceof RewardError) return [];
    throw thrown;
  }
}
