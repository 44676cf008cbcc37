"""Reads equations and inequalities, and tells a name for the answer from a real left side."""

from collections.abc import Callable, Sequence

from ..syntax.trees import (
    TokenTree,
    Trees,
    spell_trees,
    split_trees,
    tree_leaves,
    trees_hold,
    with_previous_tree,
)
from .value import MathEquation, MathInequality, MathQuantity, MathText, MathValue, has_no_variable

ReadSide = Callable[[Trees], MathValue]

EQUALITY_SIGNS = frozenset("=≈∈")
RELATION_SIGNS = EQUALITY_SIGNS | frozenset("<≤>≥≠")

TURNED_SIGNS = {">": "<", "≥": "≤"}


def read_relation(trees: Trees, read: ReadSide) -> MathValue:
    signs = [tree.text for tree in trees if tree.text in RELATION_SIGNS]
    sides = split_trees(trees, RELATION_SIGNS)
    if EQUALITY_SIGNS.issuperset(signs):
        return read_equation(sides, signs, read)
    if all(sign in TURNED_SIGNS for sign in signs):
        return read_inequality(sides[::-1], [TURNED_SIGNS[sign] for sign in reversed(signs)], read)
    if all(sign in ("<", "≤") for sign in signs) or signs == ["≠"]:
        return read_inequality(sides, signs, read)
    return MathText(spell_trees(trees))


def read_equation(sides: Sequence[Trees], signs: list[str], read: ReadSide) -> MathValue:
    """In `x = 1/3 ≈ 0.33` the exact value is the answer. In `x ≈ 0.33` there is no other."""
    first = sides[0]
    is_named = is_answer_label(first)
    start = 1 if is_named or not first else 0
    last = sides[signs.index("≈", start) if "≈" in signs[start:] else -1]
    if not first or first is last:
        return read(last)
    left, right = read(first), read(last)
    if is_named:
        return MathEquation(left, right, spell_trees(first))
    if not has_no_variable(left):
        return MathEquation(left, right, "")
    if not isinstance(right, MathQuantity) or has_no_variable(right):
        return right
    return MathEquation(right, left, spell_trees(last) if is_answer_label(last) else "")


def read_inequality(parts: Sequence[Trees], signs: list[str], read: ReadSide) -> MathInequality:
    sides = [read(part) for part in parts]
    unknowns = [index for index, side in enumerate(sides) if not has_no_variable(side)]
    is_alone = len(unknowns) == 1 if len(sides) == 2 else len(sides) == 3 and unknowns == [1]
    if not is_alone:
        return MathInequality(sides, signs, -1)
    unknown = parts[unknowns[0]]
    is_bounded = is_answer_label(unknown) and not trees_hold(unknown, ["|"])
    return MathInequality(sides, signs, unknowns[0] if is_bounded else -1)


def is_answer_label(trees: Trees) -> bool:
    r"""Whether this only names something: `x`, `a_1`, `f^{-1}(2)`, `(p, q)`, `\angle A`."""
    is_named = any(token.kind in ("letter", "word") for token in tree_leaves(trees))
    return is_named and has_no_arithmetic(trees)


def has_no_arithmetic(trees: Trees) -> bool:
    for tree, previous in with_previous_tree(trees):
        if qualifies_name(tree, previous):
            continue
        if tree.kind == "numeral" or tree.text in ("+", "-") or not has_no_arithmetic(tree.items):
            return False
    return True


def qualifies_name(tree: TokenTree, previous: TokenTree) -> bool:
    """A subscript, a mark of an inverse, or the argument of a function."""
    if previous.text == "_":
        return True
    if previous.text == "^":
        return spell_trees([tree]) == "{-1}"
    return tree.text == "()" and previous.kind not in ("nothing", "symbol")
