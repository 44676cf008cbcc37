/** Renames bound variables, so that `g(t) = 3t` can be compared with `g(n) = 3n`. */

import { containsAny, leaves, rewrite, type Tree, type Trees } from "../syntax/trees.js";

/**
 * Subscripts that are bound indices, as in `a_n = 2n`. The subscript in `v_x = 2` is part of a
 * name.
 */
const INDEX = /^[ijkmn]$/;

const VARIABLE = /^[a-zα-ορ-ω]$/;

const BIG_OPERATORS = ["\\sum", "\\prod", "\\lim"];

/** The reply with the reference's names for its bound variables, if that changes it. */
export function withBoundNamesOf(reference: Trees, reply: Trees): Trees | undefined {
  const replyNames = boundNames(reply);
  const referenceNames = replyNames.length === 0 ? [] : boundNames(reference);
  if (replyNames.length !== referenceNames.length || replyNames.join() === referenceNames.join()) {
    return undefined;
  }
  const introduced = referenceNames.filter((name) => !replyNames.includes(name));
  if (containsAny(leaves(reply), introduced)) return undefined;
  return rewrite(reply, (token) => {
    const index = token.kind === "letter" ? replyNames.indexOf(token.text) : -1;
    return [index < 0 ? token : { kind: "letter", text: referenceNames[index]! }];
  });
}

function boundNames(trees: Trees): string[] {
  const binders = trees.flatMap((_, index) => boundAt(trees, index));
  return [...new Set(binders.map(({ text }) => text))].filter((name) => VARIABLE.test(name));
}

/** The variables that the tree at `index` binds. */
function boundAt(trees: Trees, index: number): Trees {
  const [before, tree, after] = [trees[index - 1], trees[index]!, trees[index + 1]];
  const items = tree.kind === "group" ? tree.items : [tree];
  if (before?.text === "_") {
    if (BIG_OPERATORS.includes(trees[index - 2]?.text ?? "")) return items.slice(0, 1);
    return after?.text === "=" && items.length === 1 && INDEX.test(items[0]!.text) ? items : [];
  }
  if (tree.text === "\\{\\}") return containsAny(items, ["|", ":"]) ? items.slice(0, 1) : [];
  const isDefined = tree.text === "()" && after?.text === "=" && endsName(before);
  const isIndex =
    after?.text === "∈" && before !== undefined && trees[index + 2]?.text === "\\mathbb";
  const areNames = items.every(({ kind, text }) => kind === "letter" || text === ",");
  return areNames && (isDefined || isIndex || after?.text === "\\mapsto") ? items : [];
}

/** Whether a tree can end a function's name, as in `f`, `f'`, `f_1` or `f^{-1}`. */
function endsName(tree: Tree | undefined): boolean {
  if (tree === undefined) return false;
  return ["letter", "numeral"].includes(tree.kind) || ["'", "{}"].includes(tree.text);
}
