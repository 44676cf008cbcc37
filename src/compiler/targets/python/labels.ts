/** The recipe's own names and comments, for the nodes that they stand for. */

import { textOf } from "../../../parser/source.js";
import type { Declaration, SyntaxTree } from "../../../parser/syntax.js";
import type { Node } from "../../graph.js";
import type { Specification } from "../../lower/specification.js";
import type { Namespace } from "../../program.js";

export interface Label {
  readonly node: Node;
  /** With the prefix of its module. A declaration such as `assume` goes by its keyword. */
  readonly name: string;
  readonly comments: readonly string[];
}

/** A used file's `advantage` and the like do not apply, and these never change a score. */
const OF_MODULES = new Set(["input", "param", "let", "primitive", "reward", "assume"]);
const UNSCORED = new Set(["goal", "require"]);

/** Modules come before their users, and declarations in the order in which they are written. */
export function labelsOf({ program, results }: Specification): Label[] {
  const modules = new Set([program.namespace]);
  for (const module of modules) for (const used of module.uses.values()) modules.add(used);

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
  return [...modules].reverse().flatMap(labelsIn);
}

/** What a file says first. */
export function headerOf(tree: SyntaxTree): readonly string[] {
  const [first] = tree.declarations as [Declaration];
  return commentsOf(tree)
    .get(first)!
    .slice(0, first.kind === "use" ? undefined : 1);
}

/** Each comment goes with the declaration that it stands in, beside or above. Lines are joined. */
function commentsOf({ source, comments, declarations }: SyntaxTree): Map<Declaration, string[]> {
  const found = new Map(declarations.map((declaration) => [declaration, [] as string[]]));
  let [place, previousEnd] = [0, 0];
  for (const comment of comments) {
    const isPassed = ({ span }: Declaration, next?: Declaration): boolean =>
      (next && next.span.start < comment.start) ||
      source.text.slice(span.end, comment.start).includes("\n");
    while (declarations[place] && isPassed(declarations[place]!, declarations[place + 1])) place++;
    const [paragraphs = [], words] = [
      found.get(declarations[place]!),
      textOf({ ...comment, source }).slice(1),
    ];
    const goesOn = /^\r?\n[ \t]*$/.test(source.text.slice(previousEnd, comment.start));
    paragraphs.push(
      goesOn && paragraphs.length > 0 && words.trim()
        ? `${paragraphs.pop()} ${words.trim()}`
        : words,
    );
    previousEnd = comment.end;
  }
  return found;
}
