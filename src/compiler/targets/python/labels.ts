/** The recipe's own names and comments, for the nodes that they stand for. */

import type { Declaration, SyntaxTree } from "../../../parser/syntax.js";
import type { Node } from "../../graph.js";
import type { Specification } from "../../lower/specification.js";
import { modulesOf, type Namespace } from "../../program.js";

export interface Label {
  readonly node: Node;
  /** With the prefix of its module. A declaration such as `assume` goes by its keyword. */
  readonly name: string;
  readonly comments: readonly string[];
}

interface Paragraph {
  readonly start: number;
  words: string;
}

/** A used file's `advantage` and the like do not apply, and these never change a score. */
const OF_MODULES = new Set(["input", "param", "let", "primitive", "reward", "assume"]);
const UNSCORED = new Set(["goal", "require"]);

/** Modules come before their users, and declarations in the order in which they are written. */
export function labelsOf({ program, results }: Specification): Label[] {
  const labelsIn = ({ tree, prefix }: Namespace): Label[] => {
    const comments = commentsOf(tree);
    return tree.declarations.flatMap((declaration) => {
      const { kind } = declaration;
      const [node] = results.get(declaration) ?? [];
      if (!node || (prefix ? !OF_MODULES.has(kind) : UNSCORED.has(kind))) return [];
      const own =
        "name" in declaration ? declaration.name!.value : kind.replace("assume", "assumption");
      const name = kind === "input" ? own : prefix + own;
      const isFirst = declaration === tree.declarations[0];
      const beside = comments.get(declaration)!;
      return { node, name, comments: isFirst ? beside.slice(1) : beside };
    });
  };
  return modulesOf(program).reverse().flatMap(labelsIn);
}

/** What a file says first. */
export function headerOf(tree: SyntaxTree): readonly string[] {
  const [first] = tree.declarations as [Declaration];
  return commentsOf(tree)
    .get(first)!
    .slice(0, first.kind === "use" ? undefined : 1);
}

/** Each comment goes with the declaration that it stands in, beside or above. */
function commentsOf(tree: SyntaxTree): Map<Declaration, string[]> {
  const { source, declarations } = tree;
  const found = new Map(declarations.map((declaration) => [declaration, [] as string[]]));
  const isPassed = (place: number, start: number): boolean =>
    (declarations[place + 1]?.span.start ?? Infinity) < start ||
    source.text.slice(declarations[place]!.span.end, start).includes("\n");

  let place = 0;
  for (const { start, words } of paragraphsOf(tree)) {
    while (place < declarations.length && isPassed(place, start)) place++;
    found.get(declarations[place]!)?.push(words);
  }
  return found;
}

/** Lines that follow each other are joined, to be wrapped again at another width. */
function paragraphsOf({ source: { text }, comments }: SyntaxTree): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let openUntil: number | undefined;
  for (const { start, end } of comments) {
    const words = text.slice(start + 1, end).trim();
    const goesOn = openUntil !== undefined && /^\r?\n[ \t]*$/.test(text.slice(openUntil, start));
    if (goesOn && words) paragraphs.at(-1)!.words += ` ${words}`;
    else paragraphs.push({ start, words });
    const isAlone = text.slice(text.lastIndexOf("\n", start) + 1, start).trim() === "";
    openUntil = isAlone && words ? end : undefined;
  }
  return paragraphs;
}
