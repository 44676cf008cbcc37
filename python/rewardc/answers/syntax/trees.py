"""Builds token trees by matching brackets.

A list or a relation is then found by splitting one level.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import Literal

from ..limits import MAX_ANSWER_DEPTH, NoMathValue

TreeKind = Literal["numeral", "letter", "word", "function", "symbol", "group", "nothing"]


class TokenTree:
    """A token, or a group, whose text is its opening and closing bracket, as in `()` or `[)`."""

    __slots__ = ("items", "kind", "text")

    def __init__(self, kind: TreeKind, text: str, items: Trees = ()) -> None:
        self.kind: TreeKind = kind
        self.text = text
        self.items = items


Trees = Sequence[TokenTree]

# A sentinel for positions past either end, so that looking at a neighbour needs no check.
NO_TREE = TokenTree("nothing", "")

# The brackets that may close each opening one. Round and square ones mix, as in `[0, 1)`.
BRACKET_CLOSERS = {
    "(": [")", "]"],
    "[": [")", "]"],
    "{": ["}"],
    r"\{": [r"\}"],
    "⟨": ["⟩"],
    "⌊": ["⌋"],
    "⌈": ["⌉"],
    r"\begin": [r"\end"],
}

NUMERAL_CHARACTERS = frozenset("0123456789.")


def nest_tokens(tokens: Trees) -> Trees:
    """Groups tokens by their brackets.

    Gives up on an unclosed bracket. A stray closing one stays a token.
    """
    unclosed: list[tuple[str, list[TokenTree]]] = []
    items: list[TokenTree] = []
    for token in tokens:
        if token.text in BRACKET_CLOSERS:
            unclosed.append((token.text, items))
            if len(unclosed) > MAX_ANSWER_DEPTH:
                raise NoMathValue
            items = []
        elif unclosed and token.text in BRACKET_CLOSERS[unclosed[-1][0]]:
            bracket, outer = unclosed.pop()
            outer.append(TokenTree("group", bracket + token.text, items))
            items = outer
        else:
            items.append(token)
    if unclosed:
        raise NoMathValue
    return items


def tree_at(trees: Trees, index: int) -> TokenTree:
    """The tree at an index, or the sentinel. A negative index counts from the end."""
    return trees[index] if -len(trees) <= index < len(trees) else NO_TREE


def with_previous_tree(trees: Trees) -> zip[tuple[TokenTree, TokenTree]]:
    return zip(trees, [NO_TREE, *trees], strict=False)


def with_next_tree(trees: Trees) -> zip[tuple[TokenTree, TokenTree]]:
    return zip(trees, [*trees[1:], NO_TREE], strict=False)


def find_tree(trees: Trees, texts: Container[str]) -> int:
    """The index of the first tree that has one of the texts, or -1."""
    for index, tree in enumerate(trees):
        if tree.text in texts:
            return index
    return -1


def trees_contain(trees: Trees, texts: Container[str]) -> bool:
    return find_tree(trees, texts) >= 0


def split_trees(trees: Trees, separators: Container[str]) -> list[list[TokenTree]]:
    """The runs between separators, empty ones included."""
    parts: list[list[TokenTree]] = [[]]
    for tree in trees:
        if tree.text in separators:
            parts.append([])
        else:
            parts[-1].append(tree)
    return parts


def tree_leaves(trees: Trees) -> list[TokenTree]:
    """Every token, at any depth, without the brackets."""
    tokens: list[TokenTree] = []
    for tree in trees:
        if tree.kind == "group":
            tokens += tree_leaves(tree.items)
        else:
            tokens.append(tree)
    return tokens


def rewrite_tokens(trees: Trees, replace: Callable[[TokenTree], Trees]) -> Trees:
    """The same trees with each token replaced, in reading order."""
    rewritten: list[TokenTree] = []
    for tree in trees:
        if tree.kind == "group":
            rewritten.append(TokenTree("group", tree.text, rewrite_tokens(tree.items, replace)))
        else:
            rewritten += replace(tree)
    return rewritten


def sole_group(trees: Trees) -> TokenTree | None:
    """The group that is the whole of `trees`, if there is one."""
    return trees[0] if len(trees) == 1 and trees[0].kind == "group" else None


def leading_tree(tree: TokenTree) -> TokenTree:
    """A token itself, or the first item of a group."""
    return tree_at(tree.items, 0) if tree.kind == "group" else tree


def spell_trees(trees: Trees) -> str:
    """A canonical spelling, which ignores spacing, fonts and needless braces."""
    spelling = ""
    for tree in trees:
        piece = spell_group(tree) if tree.kind == "group" else tree.text
        would_merge = piece[:1] in NUMERAL_CHARACTERS and spelling[-1:] in NUMERAL_CHARACTERS
        spelling += f" {piece}" if would_merge else piece
    return spelling


def spell_group(group: TokenTree) -> str:
    inner = spell_trees(group.items)
    if group.text == "{}" and len(group.items) <= 1:
        return inner
    return group.text[:-1] + inner + group.text[-1]
