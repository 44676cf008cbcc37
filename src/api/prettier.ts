/** The prettier plugin: the package's `rewardc/prettier`. */

import type { Parser, Plugin, Printer, SupportLanguage } from "prettier";
import type { Diagnostic } from "../base/diagnostic.js";
import { positionOf } from "../base/source.js";
import { printable } from "../base/wording.js";
import { printFile } from "../parser/format/declarations.js";
import { parse } from "../parser/parse.js";
import type { SyntaxTree } from "../parser/syntax.js";

/** The one node that prettier sees. It would try to place the `comments` of a bare tree itself. */
interface Root {
  readonly tree: SyntaxTree;
}

/** Prettier shows the source around an error that has a `loc`. */
function syntaxError({ message, span }: Diagnostic): SyntaxError {
  const start = span ? positionOf(span) : { line: 1, column: 1 };
  const thrown = new SyntaxError(`${printable(message)} (${start.line}:${start.column})`);
  return Object.assign(thrown, { loc: { start } });
}

const parser: Parser<Root> = {
  astFormat: "reward",
  parse(text, { filepath = "<recipe>" }) {
    const { tree, diagnostics } = parse({ path: filepath, text });
    if (diagnostics[0]) throw syntaxError(diagnostics[0]);
    return { tree };
  },
  locStart: () => 0,
  locEnd: ({ tree }) => tree.source.text.length,
};

const printer: Printer<Root> = {
  print: ({ node }) => printFile(node.tree),
  getVisitorKeys: () => [],
};

export const languages: SupportLanguage[] = [
  { name: "reward", parsers: ["reward"], extensions: [".reward"], vscodeLanguageIds: ["reward"] },
];
export const parsers: Record<"reward", Parser> = { reward: parser };
export const printers: Record<"reward", Printer> = { reward: printer };

const plugin: Plugin = { languages, parsers, printers };
export default plugin;
