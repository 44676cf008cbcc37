/**
 * Builds token trees by matching brackets. A list or a relation is then found by splitting one
 * level.
 */

import { giveUp, MAX_ANSWER_DEPTH } from "../limits.js";
import type { Token } from "./tokens.js";

export type Tree = Token | Group;

export interface Group {
  readonly kind: "group";
  /** The opening and the closing bracket, as in `()` or `[)`. */
  readonly text: string;
  readonly items: Trees;
}

export type Trees = readonly Tree[];

/** The brackets that may close each opening one. Round and square ones mix, as in `[0, 1)`. */
const CLOSERS: ReadonlyMap<string, readonly string[]> = new Map([
  ["(", [")", "]"]],
  ["[", [")", "]"]],
  ["{", ["}"]],
  ["\\{", ["\\}"]],
  ["⟨", ["⟩"]],
  ["⌊", ["⌋"]],
  ["⌈", ["⌉"]],
  ["\\begin", ["\\end"]],
]);

/**
 * Groups tokens by their brackets. Gives up on an unclosed bracket. A stray closing one stays a
 * token.
 */
export function nestTokens(tokens: readonly Token[]): Trees {
  const open: { bracket: string; outer: Tree[] }[] = [];
  let items: Tree[] = [];
  for (const token of tokens) {
    const innermost = open.at(-1);
    if (CLOSERS.has(token.text)) {
      if (open.push({ bracket: token.text, outer: items }) > MAX_ANSWER_DEPTH) giveUp();
      items = [];
    } else if (innermost && CLOSERS.get(innermost.bracket)!.includes(token.text)) {
      innermost.outer.push({ kind: "group", text: innermost.bracket + token.text, items });
      items = open.pop()!.outer;
    } else {
      items.push(token);
    }
  }
  return open.length === 0 ? items : giveUp();
}

/** The runs between separators, empty ones included. */
export function split(trees: Trees, separators: readonly string[]): Trees[] {
  const parts: Tree[][] = [[]];
  for (const tree of trees) {
    if (separators.includes(tree.text)) parts.push([]);
    else parts.at(-1)!.push(tree);
  }
  return parts;
}

/** Whether any of `texts` occurs outside all brackets. */
export function containsAny(trees: Trees, texts: readonly string[]): boolean {
  return trees.some((tree) => texts.includes(tree.text));
}

/** Every token, at any depth, without the brackets. */
export function leaves(trees: Trees, tokens: Token[] = []): Token[] {
  for (const tree of trees) {
    if (tree.kind === "group") leaves(tree.items, tokens);
    else tokens.push(tree);
  }
  return tokens;
}

/** The same trees with each token replaced, in reading order. */
export function rewrite(trees: Trees, replace: (token: Token) => Trees): Trees {
  return trees.flatMap((tree) =>
    tree.kind === "group" ? [{ ...tree, items: rewrite(tree.items, replace) }] : replace(tree),
  );
}

/** The group that is the whole of `trees`, if there is one. */
export function soleGroup(trees: Trees): Group | undefined {
  const [first] = trees;
  return trees.length === 1 && first?.kind === "group" ? first : undefined;
}

/** A canonical spelling, which ignores spacing, fonts and needless braces. */
export function spell(trees: Trees): string {
  let spelling = "";
  let last: string | undefined;
  for (const tree of trees) {
    const next = tree.kind === "group" ? spellGroup(tree) : tree.text;
    spelling += inNumeral(last) && inNumeral(next[0]) ? ` ${next}` : next;
    last = next.at(-1) ?? last;
  }
  return spelling;
}

function inNumeral(character: string | undefined): boolean {
  return character !== undefined && "0123456789.".includes(character);
}

function spellGroup({ text, items }: Group): string {
  if (text === "{}" && items.length <= 1) return spell(items);
  return text.slice(0, -1) + spell(items) + text.slice(-1);
}
