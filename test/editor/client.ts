/** A test client for the language server, built on the same library as VS Code's client. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import {
  createProtocolConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
  type TextEdit,
} from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CLI } from "../support/command.js";

export class Client {
  private readonly server;
  private readonly connection;
  private readonly documents = new Map<string, TextDocument>();
  private readonly waiting = new Set<(published: PublishDiagnosticsParams) => void>();
  errors = "";

  constructor(args = [CLI, "lsp", "--stdio"], node = process.execPath) {
    this.server = spawn(node, args);
    this.server.stderr.on("data", (text) => (this.errors += text));
    this.connection = createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification("textDocument/publishDiagnostics", (published) =>
      this.waiting.forEach((wake) => wake(published)),
    );
    this.connection.listen();
  }

  async start(): Promise<this> {
    await this.connection.sendRequest("initialize", {
      processId: null,
      rootUri: null,
      capabilities: {},
    });
    await this.notify("initialized", {});
    return this;
  }

  /** The server's exit status. */
  async stop(): Promise<number> {
    await this.connection.sendRequest("shutdown");
    const [[status]] = await Promise.all([once(this.server, "close"), this.notify("exit")]);
    this.connection.dispose();
    return status;
  }

  notify(method: string, params?: object): Promise<void> {
    return this.connection.sendNotification(method, ...(params ? [params] : []));
  }

  /** Waits for the next diagnostics for the file's current text. */
  diagnostics(path: string): Promise<Diagnostic[]> {
    const { uri, version } = this.documentAt(path);
    return new Promise((resolve) => {
      const wake = (published: PublishDiagnosticsParams) => {
        if (published.uri !== uri || published.version !== version) return;
        this.waiting.delete(wake);
        resolve(published.diagnostics);
      };
      this.waiting.add(wake);
    });
  }

  open(path: string, text: string): Promise<Diagnostic[]> {
    const uri = path.startsWith("untitled:") ? path : pathToFileURL(path).href;
    this.documents.set(path, TextDocument.create(uri, "reward", 0, text));
    void this.notify("textDocument/didOpen", {
      textDocument: { uri, languageId: "reward", version: 0, text },
    });
    return this.diagnostics(path);
  }

  edit(path: string, edits: TextEdit[]): Promise<Diagnostic[]> {
    const document = this.documentAt(path);
    const contentChanges = edits.map(({ range, newText }) => ({ range, text: newText }));
    TextDocument.update(document, contentChanges, document.version + 1);
    const { uri, version } = document;
    void this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
    return this.diagnostics(path);
  }

  /** `place` is a substring of the file, with `|` marking the cursor. */
  type(path: string, place: string, newText: string): Promise<Diagnostic[]> {
    const position = this.positionOf(path, place);
    return this.edit(path, [{ range: { start: position, end: position }, newText }]);
  }

  ask(method: string, path: string, params: string | object) {
    return this.connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: this.documentAt(path).uri },
      ...(typeof params === "string" ? { position: this.positionOf(path, params) } : params),
    });
  }

  documentAt(path: string): TextDocument {
    return this.documents.get(path)!;
  }

  private positionOf(path: string, place: string) {
    const document = this.documentAt(path);
    const start = document.getText().lastIndexOf(place.replace("|", ""));
    if (start < 0) throw new Error(`The text has no ${place}`);
    return document.positionAt(start + place.indexOf("|"));
  }
}
