/** Maps graph nodes to the recipe's own names and comments, which the generated Python keeps. */

import type { Declaration, SyntaxTree } from "../../../parser/syntax.js";
import type { Node } from "../../graph.js";
import type { Specification } from "../../lower/specification.js";
import { modulesOf, type Namespace } from "../../program.js";

export interface Label {
  readonly node: Node;
  /**
   * The name, with its module's prefix. A declaration with no name, such as `keep`, uses its
   * keyword.
   */
  readonly name: string;
  readonly comments: readonly string[];
}

interface Paragraph {
  readonly start: number;
  words: string;
}

/** The declarations of an imported file that apply. Its `advantage`, `keep` and so on do not. */
const IMPORTED_KINDS = new Set(["input", "param", "let", "primitive", "reward", "assume"]);
/** The declarations that never change a score. */
const UNSCORED_KINDS = new Set(["goal", "require"]);

/**
 * Lists modules before the files that import them, and each file's declarations in source order.
 */
export function labelsOf({ program, results }: Specification): Label[] {
  const labelsIn = ({ tree, prefix }: Namespace): Label[] => {
    const comments = commentsOf(tree);
    return tree.declarations.flatMap((declaration) => {
      const { kind } = declaration;
      const [node] = results.get(declaration) ?? [];
      if (!node || (prefix ? !IMPORTED_KINDS.has(kind) : UNSCORED_KINDS.has(kind))) return [];
      const name = (kind === "input" ? "" : prefix) + localNameOf(declaration);
      const isFirst = declaration === tree.declarations[0];
      const beside = comments.get(declaration)!;
      return { node, name, comments: isFirst ? beside.slice(1) : beside };
    });
  };
  return modulesOf(program).reverse().flatMap(labelsIn);
}

function localNameOf(declaration: Declaration): string {
  if ("name" in declaration) return declaration.name!.value;
  if (declaration.kind === "verdictAdvantage") return `${declaration.verdict.value}_advantage`;
  return declaration.kind === "assume" ? "assumption" : declaration.kind;
}

/** The opening comment of a file. */
export function headerOf(tree: SyntaxTree): readonly string[] {
  const [first] = tree.declarations as [Declaration];
  return commentsOf(tree)
    .get(first)!
    .slice(0, first.kind === "use" ? undefined : 1);
}

/** Attaches each comment to the declaration that it is inside, beside or above. */
function commentsOf(tree: SyntaxTree): Map<Declaration, string[]> {
  const { source, declarations } = tree;
  const byDeclaration = new Map(declarations.map((declaration) => [declaration, [] as string[]]));
  const isPassed = (place: number, start: number): boolean =>
    (declarations[place + 1]?.span.start ?? Infinity) < start ||
    source.text.slice(declarations[place]!.span.end, start).includes("\n");

  let place = 0;
  for (const { start, words } of paragraphsOf(tree)) {
    while (place < declarations.length && isPassed(place, start)) place++;
    byDeclaration.get(declarations[place]!)?.push(words);
  }
  return byDeclaration;
}

/**
 * Joins consecutive comment lines into paragraphs, so that they can be wrapped at another width.
 */
function paragraphsOf({ source: { text }, comments }: SyntaxTree): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let openUntil: number | undefined;
  for (const { start, end } of comments) {
    const words = text.slice(start + 1, end).trim();
    const continuesParagraph =
      openUntil !== undefined && /^\r?\n[ \t]*$/.test(text.slice(openUntil, start));
    if (continuesParagraph && words) paragraphs.at(-1)!.words += ` ${words}`;
    else paragraphs.push({ start, words });
    const isAlone = text.slice(text.lastIndexOf("\n", start) + 1, start).trim() === "";
    openUntil = isAlone && words ? end : undefined;
  }
  return paragraphs;
}
