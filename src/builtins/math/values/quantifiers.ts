/** Removes quantifiers such as "for all real x" from a formula. */

import { containsAny, leaves, spell, split, type Tree, type Trees } from "../syntax/trees.js";
import { QUALIFIERS, wordSet } from "../vocabulary.js";

export interface Quantified {
  readonly formula: Trees;
  /** The bounds that the quantifiers put on their variable, such as `>0`, or "". */
  readonly bounds: string;
}

const OPENERS = ["for", "where", "∀"];
const UNIVERSALS = ["all", "every", "any", "each", "∀", "ℝ"];
const SEPARATORS = [",", "and", "or", ";"];
const COMPARISONS = ["<", "≤", ">", "≥", "≠"];

/** A clause with one of these words picks one case of several, so it is part of the answer. */
const CASES = wordSet("= even odd prime otherwise");

const MEMBERSHIP = /^[a-zA-Z]∈(?:ℝ|\\mathbb)/;

/**
 * Separates a formula from its quantifiers. Quantifiers with different bounds mark the cases of one
 * answer, and are kept.
 */
export function withoutQuantifiers(trees: Trees): Quantified {
  const whole = { formula: trees, bounds: "" };
  if (!containsAny(leaves(trees), [...OPENERS, "∈"])) return whole;
  const flat = trees.flatMap((tree) =>
    isBracketedQuantifier(tree) ? [COMMA, ...tree.items] : [tree],
  );
  const formula: Tree[] = [];
  const bounds = new Set<string>();
  for (let at = 0; at < flat.length;) {
    const end = opensQuantifier(flat, at) ? quantifierEnd(flat, at) : at;
    const clause = flat.slice(at, end);
    if (end > at && onlyGivesRange(clause, formula)) {
      if (formula.at(-1)?.text === ",") formula.pop();
      bounds.add(boundsOf(clause));
      at = formula.length === 0 ? end + 1 : end;
    } else {
      const next = Math.max(end, at + 1);
      formula.push(...flat.slice(at, next));
      at = next;
    }
  }
  return bounds.size === 1 && formula.length > 0 ? { formula, bounds: [...bounds][0]! } : whole;
}

const COMMA: Tree = { kind: "symbol", text: "," };

/** Whether a tree is a quantifier in brackets, such as `(for all x)` or `(n ∈ ℤ)`. */
function isBracketedQuantifier(tree: Tree): tree is Tree & { items: Trees } {
  if (tree.kind !== "group" || tree.text !== "()") return false;
  return containsAny(tree.items.slice(0, 1), OPENERS) || MEMBERSHIP.test(spell(tree.items));
}

function opensQuantifier(trees: Trees, at: number): boolean {
  if (OPENERS.includes(trees[at]!.text)) return true;
  return trees[at - 1]?.text === "," && MEMBERSHIP.test(spell(trees.slice(at, at + 3)));
}

/** A quantifier runs to the next separator, or past it in "for all x, y > 0". */
function quantifierEnd(trees: Trees, start: number): number {
  const [first, ...parts] = split(trees.slice(start), SEPARATORS);
  let end = start + first!.length;
  for (const part of parts) {
    const namesVariable = part.length === 1 || containsAny(part.slice(1, 2), ["∈", ...COMPARISONS]);
    const isJoined = [",", "and"].includes(trees[end]!.text);
    if (start === 0 || !isJoined || part[0]?.kind !== "letter" || !namesVariable) break;
    end += 1 + part.length;
  }
  return end;
}

/** Whether a clause only says what the variables of the formula before it range over. */
function onlyGivesRange(clause: Trees, formula: Trees): boolean {
  const tokens = leaves(clause);
  if (tokens.some(({ text }) => CASES.has(text) || QUALIFIERS.has(text))) return false;
  const names = tokens.filter(({ kind }) => kind === "letter").map(({ text }) => text);
  if (containsAny(clause.slice(0, 2), UNIVERSALS)) {
    return names.length > 0 || containsAny(formula, ["="]);
  }
  return containsAny(leaves(formula), names) && !containsAny(formula, COMPARISONS);
}

function boundsOf(clause: Trees): string {
  const tokens = leaves(clause);
  return spell(tokens.filter(({ kind, text }) => kind === "numeral" || COMPARISONS.includes(text)));
}
