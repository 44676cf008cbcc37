/** Rewrites one item of a list before it is read: drops filler words, and expands ±. */

import { giveUp } from "../limits.js";
import { leaves, rewrite, type Tree, type Trees } from "../syntax/trees.js";
import { wordSet } from "../vocabulary.js";

/** More signs ± than this in one item are refused, since each doubles the work. */
const MAX_SIGNS = 3;

const OPENERS = wordSet(`
  about approximately approx around roughly exactly only option choice
  the a an final answer is
`);

const CLOSERS = wordSet(". 。 respectively");

/** Keeps the conclusion of `2x = 4 ⇒ x = 2`, without a leading "about" or a full stop. */
export function withoutFiller(trees: Trees): Trees {
  const arrow = trees.findLastIndex((tree) => tree.text === "⇒");
  const kept = trees.filter((tree, index) => index > arrow && tree.text !== "&");
  const isOpener = (tree: Tree, index: number): boolean =>
    OPENERS.has(tree.text.toLowerCase()) &&
    (tree.kind === "word" || kept[index + 1]?.kind === "word");
  const start = kept.findIndex((tree, index) => !isOpener(tree, index));
  const end = kept.findLastIndex((tree) => !CLOSERS.has(tree.text));
  return start < 0 || end < start ? kept : kept.slice(start, end + 1);
}

/**
 * Returns a copy of the item for each choice of its signs ±. The signs are independent, unless a ∓
 * ties them together. Signs inside a set are expanded when the set's members are read.
 */
export function eachChoiceOfSigns(trees: Trees): Trees[] {
  const signs = leaves(trees).filter(isDoubleSign);
  if (signs.length === 0 || trees.some((tree) => tree.text === "\\{\\}")) return [trees];
  const tied = signs.some((sign) => sign.text === "∓");
  const choices = tied ? 1 : signs.length;
  if (choices > MAX_SIGNS) giveUp();
  return Array.from({ length: 1 << choices }, (_, mask) =>
    rewrite(trees, (token) => {
      if (!isDoubleSign(token)) return [token];
      const flipped = ((mask >> (tied ? 0 : signs.indexOf(token))) & 1) === 1;
      return [{ kind: "symbol", text: flipped === (token.text === "±") ? "-" : "+" }];
    }),
  );
}

function isDoubleSign(tree: Tree): boolean {
  return tree.text === "±" || tree.text === "∓";
}
