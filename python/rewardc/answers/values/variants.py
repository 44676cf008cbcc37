"""Rewrites one item of a list before it is read: drops filler words, and expands ±."""

from ..limits import NoMathValue
from ..syntax.trees import (
    TokenTree,
    Trees,
    rewrite_tokens,
    split_trees,
    tree_at,
    tree_leaves,
    trees_contain,
)
from ..vocabulary import word_set

# More signs ± than this in one item are refused, since each doubles the work.
MAX_DOUBLE_SIGNS = 3

# The two signs that each double sign stands for, upper first.
DOUBLE_SIGNS = {"±": "+-", "∓": "-+"}

OPENING_FILLERS = word_set("""
    about approximately approx around roughly exactly only option choice
    the a an final answer is
""")

CLOSING_FILLERS = word_set(". 。 respectively")


def without_filler(trees: Trees) -> Trees:
    """Keeps the conclusion of `2x = 4 ⇒ x = 2`, without a leading "about" or a full stop."""
    kept = [tree for tree in split_trees(trees, ["⇒"])[-1] if tree.text != "&"]
    start, end = 0, len(kept)
    while start < end and is_opening_filler(kept[start], tree_at(kept, start + 1)):
        start += 1
    while start < end and kept[end - 1].text in CLOSING_FILLERS:
        end -= 1
    return kept[start:end] or kept


def is_opening_filler(tree: TokenTree, following: TokenTree) -> bool:
    return tree.text.lower() in OPENING_FILLERS and "word" in (tree.kind, following.kind)


def each_choice_of_signs(trees: Trees) -> list[Trees]:
    """Returns a copy of the item for each choice of its signs ±.

    The signs are independent, unless a ∓ ties them together. Signs inside a set are expanded when
    the set's members are read.
    """
    signs = [token for token in tree_leaves(trees) if token.text in DOUBLE_SIGNS]
    if not signs or trees_contain(trees, [r"\{\}"]):
        return [trees]
    are_tied = trees_contain(signs, ["∓"])
    choices = 1 if are_tied else len(signs)
    if choices > MAX_DOUBLE_SIGNS:
        raise NoMathValue

    def with_signs(mask: int) -> Trees:
        def choose(token: TokenTree) -> Trees:
            if token.text not in DOUBLE_SIGNS:
                return [token]
            flipped = mask >> (0 if are_tied else signs.index(token)) & 1
            return [TokenTree("symbol", DOUBLE_SIGNS[token.text][flipped])]

        return rewrite_tokens(trees, choose)

    return [with_signs(mask) for mask in range(1 << choices)]
