"""Removes quantifiers such as "for all real x" from a formula."""

from ..javascript import js_regex
from ..syntax.trees import (
    TokenTree,
    Trees,
    spell_trees,
    split_trees,
    tree_at,
    tree_leaves,
    trees_contain,
)
from ..vocabulary import QUALIFIER_WORDS, word_set

QUANTIFIER_OPENERS = word_set("for where ∀")
UNIVERSAL_WORDS = word_set("all every any each ∀ ℝ")
QUANTIFIER_SEPARATORS = word_set(", and or ;")
COMPARISON_SIGNS = word_set("< ≤ > ≥ ≠")

# A clause with one of these words picks one case of several, so it is part of the answer.
CASE_WORDS = word_set("= even odd prime otherwise")

NUMBER_SET_MEMBERSHIP = js_regex(r"[a-zA-Z]∈(?:ℝ|\\mathbb)")


def without_quantifiers(trees: Trees) -> tuple[Trees, str]:
    """The formula, and the bounds that its quantifiers put on their variable, such as `>0`.

    Where the quantifiers differ in their bounds, they are the cases of one answer, and they stay.
    """
    if not trees_contain(tree_leaves(trees), QUANTIFIER_OPENERS | {"∈"}):
        return trees, ""
    flat: list[TokenTree] = []
    for tree in trees:
        flat += [TokenTree("symbol", ","), *tree.items] if is_bracketed_quantifier(tree) else [tree]
    formula: list[TokenTree] = []
    bounds: set[str] = set()
    at = 0
    while at < len(flat):
        end = quantifier_end(flat, at) if opens_quantifier(flat, at) else at
        clause = flat[at:end]
        if clause and only_gives_range(clause, formula):
            if tree_at(formula, -1).text == ",":
                formula.pop()
            bounds.add(bounds_of_clause(clause))
            at = end if formula else end + 1
        else:
            following = max(end, at + 1)
            formula += flat[at:following]
            at = following
    return (formula, bounds.pop()) if len(bounds) == 1 and formula else (trees, "")


def is_bracketed_quantifier(tree: TokenTree) -> bool:
    """Whether a tree is a quantifier in brackets, such as `(for all x)` or `(n ∈ ℤ)`."""
    if tree.kind != "group" or tree.text != "()":
        return False
    opens = trees_contain(tree.items[:1], QUANTIFIER_OPENERS)
    return opens or bool(NUMBER_SET_MEMBERSHIP.match(spell_trees(tree.items)))


def opens_quantifier(trees: Trees, at: int) -> bool:
    if trees[at].text in QUANTIFIER_OPENERS:
        return True
    follows_comma = at > 0 and trees[at - 1].text == ","
    return follows_comma and bool(NUMBER_SET_MEMBERSHIP.match(spell_trees(trees[at : at + 3])))


def quantifier_end(trees: Trees, start: int) -> int:
    """A quantifier runs to the next separator, or past it in "for all x, y > 0"."""
    first, *parts = split_trees(trees[start:], QUANTIFIER_SEPARATORS)
    end = start + len(first)
    for part in parts:
        names_variable = len(part) == 1 or trees_contain(part[1:2], COMPARISON_SIGNS | {"∈"})
        is_joined = trees[end].text in (",", "and")
        if start == 0 or not is_joined or tree_at(part, 0).kind != "letter" or not names_variable:
            break
        end += 1 + len(part)
    return end


def only_gives_range(clause: Trees, formula: Trees) -> bool:
    """Whether a clause only says what the variables of the formula before it range over."""
    tokens = tree_leaves(clause)
    if trees_contain(tokens, CASE_WORDS | QUALIFIER_WORDS):
        return False
    names = {token.text for token in tokens if token.kind == "letter"}
    if trees_contain(clause[:2], UNIVERSAL_WORDS):
        return bool(names) or trees_contain(formula, ["="])
    return trees_contain(tree_leaves(formula), names) and not trees_contain(
        formula, COMPARISON_SIGNS
    )


def bounds_of_clause(clause: Trees) -> str:
    tokens = tree_leaves(clause)
    return spell_trees([t for t in tokens if t.kind == "numeral" or t.text in COMPARISON_SIGNS])
