/** The editor's open documents, and conversions between the compiler's spans and LSP locations. */

import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { TextDocuments, type Location } from "vscode-languageserver/node";
import { readRecipe, realPath, type Read } from "../api/loader.js";
import { pathInPackage } from "../api/package.js";
import type { Source, Span } from "../base/source.js";

/** A document that is not a file, such as an untitled one, uses its URI as its path. */
function pathOf(uri: string): string {
  try {
    return fileURLToPath(uri);
  } catch {
    return uri;
  }
}

export class Workspace {
  readonly documents = new TextDocuments(TextDocument);

  /** Reads a file, preferring the editor's unsaved text to the copy on disk. */
  readonly read: Read = (path) => this.openAt(path)?.getText() ?? readRecipe(path);

  sourceAt(uri: string): Source | undefined {
    const document = this.documents.get(uri);
    return document && { path: pathOf(uri), text: document.getText() };
  }

  /**
   * Spans and LSP both count UTF-16 units. An editor strips the BOM when it opens a file, so
   * offsets into an unopened file are adjusted.
   */
  locationOf({ source: { path, text }, start, end }: Span): Location {
    const open = this.openAt(path);
    const uri = open?.uri ?? pathToFileURL(isAbsolute(path) ? path : pathInPackage(path)).href;
    const skipped = !open && text.startsWith("\uFEFF") ? 1 : 0;
    const lines = TextDocument.create(uri, "reward", 0, text.slice(skipped));
    return {
      uri,
      range: { start: lines.positionAt(start - skipped), end: lines.positionAt(end - skipped) },
    };
  }

  private openAt(path: string): TextDocument | undefined {
    const [open, real] = [this.documents.all(), isAbsolute(path) && realPath(path)];
    return (
      open.find(({ uri }) => pathOf(uri) === path) ??
      open.find(({ uri }) => real && realPath(pathOf(uri)) === real)
    );
  }
}
