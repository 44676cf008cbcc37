/** Hover text: a name's signature, its range if it is a number, and its comment. */

import { MarkupKind, type Hover } from "vscode-languageserver/node";
import { showBounds } from "../base/interval.js";
import { boundsOf } from "../checker/bounds.js";
import type { Node } from "../compiler/graph.js";
import { defaultsOf } from "../compiler/program.js";
import { rangeOf } from "../compiler/ranges.js";
import { NUMBER } from "../compiler/types/type.js";
import type { CursorContext } from "./cursor-context.js";
import { commentOf, signatureOf } from "./symbols.js";
import type { Workspace } from "./workspace.js";

export function hoverAt(cursor: CursorContext, workspace: Workspace): Hover | undefined {
  const { symbol, word } = cursor;
  if (!symbol) return undefined;
  const { referent } = symbol;
  const isNumber = referent?.kind === "value" && referent.node.type === NUMBER;
  const signature = signatureOf(symbol) + (isNumber ? describeRange(referent.node, cursor) : "");
  const paragraphs = [fenced(signature), escapeMarkdown(commentOf(symbol))];
  return {
    contents: { kind: MarkupKind.Markdown, value: paragraphs.join("\n\n").trimEnd() },
    range: word && workspace.locationOf(word.span).range,
  };
}

/**
 * A number's value or proved range. While the file has an error, the range comes from interval
 * arithmetic alone, without the `assume` lines.
 */
function describeRange(node: Node, { lowered: { result, params, scope } }: CursorContext): string {
  const defaults = defaultsOf(params);
  const bounds = result
    ? boundsOf(node, result, defaults)
    : rangeOf(node, { inputs: scope.lowering.fields, params: defaults });
  return node.fixed && bounds.low === bounds.high
    ? ` = ${bounds.low}`
    : ` in ${showBounds(bounds)}`;
}

function fenced(code: string): string {
  const longest = Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longest + 1);
  return `${fence}reward\n${code}\n${fence}`;
}

/** Escapes Markdown in a comment, except for code in backticks. */
function escapeMarkdown(comment: string): string {
  return comment.replace(/`[^`]+`(?!`)|[\\`*_[\]<>#!&|~]/g, (match) =>
    match.length > 1 ? match : `\\${match}`,
  );
}
