"""Renames bound variables, so that `g(t) = 3t` can be compared with `g(n) = 3n`."""

from ..javascript import js_regex
from ..syntax.trees import (
    NO_TREE,
    TokenTree,
    Trees,
    rewrite_tokens,
    tree_at,
    tree_leaves,
    trees_contain,
)

# Subscripts that are bound indices, as in `a_n = 2n`. The subscript in `v_x = 2` is part of a name.
INDEX_LETTERS = frozenset("ijkmn")

BINDABLE_VARIABLE = js_regex(r"[a-zα-ορ-ω]")

BIG_OPERATORS = (r"\sum", r"\prod", r"\lim")


def with_bound_names_of(reference: Trees, reply: Trees) -> Trees | None:
    """The reply with the reference's names for its bound variables, if that changes it."""
    reply_names = bound_names(reply)
    reference_names = bound_names(reference) if reply_names else []
    if len(reply_names) != len(reference_names) or reply_names == reference_names:
        return None
    if trees_contain(tree_leaves(reply), set(reference_names) - set(reply_names)):
        return None
    renamed = {
        old: TokenTree("letter", new) for old, new in zip(reply_names, reference_names, strict=True)
    }
    return rewrite_tokens(
        reply, lambda token: [renamed.get(token.text, token) if token.kind == "letter" else token]
    )


def bound_names(trees: Trees) -> list[str]:
    names = (binder.text for index in range(len(trees)) for binder in bound_at(trees, index))
    return [name for name in dict.fromkeys(names) if BINDABLE_VARIABLE.fullmatch(name)]


def bound_at(trees: Trees, index: int) -> Trees:
    """The variables that the tree at `index` binds."""
    before = trees[index - 1] if index > 0 else NO_TREE
    tree, after = trees[index], tree_at(trees, index + 1)
    items = tree.items if tree.kind == "group" else [tree]
    if before.text == "_":
        if index > 1 and trees[index - 2].text in BIG_OPERATORS:
            return items[:1]
        is_term = after.text == "=" and len(items) == 1 and items[0].text in INDEX_LETTERS
        return items if is_term else []
    if tree.text == r"\{\}":
        return items[:1] if trees_contain(items, ["|", ":"]) else []
    is_defined = tree.text == "()" and after.text == "=" and ends_function_name(before)
    is_index = after.text == "∈" and index > 0 and tree_at(trees, index + 2).text == r"\mathbb"
    if not (is_defined or is_index or after.text == r"\mapsto"):
        return []
    return items if all(item.kind == "letter" or item.text == "," for item in items) else []


def ends_function_name(tree: TokenTree) -> bool:
    """Whether a tree can end a function's name, as in `f`, `f'`, `f_1` or `f^{-1}`."""
    return tree.kind in ("letter", "numeral") or tree.text in ("'", "{}")
