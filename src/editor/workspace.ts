/** The open documents as sources, and the core's spans as an editor's places. */

import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { TextDocuments, type Location } from "vscode-languageserver/node";
import { readRecipe, realPath, type Read } from "../api/loader.js";
import { pathInPackage } from "../api/package.js";
import type { Source, Span } from "../base/source.js";

/** A document that is no file goes by its address. */
function pathOf(uri: string): string {
  try {
    return fileURLToPath(uri);
  } catch {
    return uri;
  }
}

export class Workspace {
  readonly documents = new TextDocuments(TextDocument);

  /** What is open comes before what is saved. */
  readonly read: Read = (path) => this.openAt(path)?.getText() ?? readRecipe(path);

  sourceAt(uri: string): Source | undefined {
    const document = this.documents.get(uri);
    return document && { path: pathOf(uri), text: document.getText() };
  }

  /** Spans and the protocol both count in UTF-16 units. An editor opens a file without its BOM. */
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
