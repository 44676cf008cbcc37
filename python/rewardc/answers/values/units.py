"""Reads a unit from words, and decides whether two units agree."""

from ..syntax.trees import TokenTree, Trees, find_tree, tree_leaves, with_next_tree
from ..vocabulary import UNIT_WORDS, synonym_table, word_set
from .value import MathUnit

NO_UNIT = MathUnit("", "")

UNIT_DIVIDERS = word_set("/ per a an each every")

UNIT_POWERS = synonym_table("""
    2 square squared sq
    3 cubic cubed cu
""")


def read_unit(trees: Trees) -> MathUnit:
    """Reads `square feet per hour` as `ft^2` per `h`."""
    words = tree_leaves(trees)
    is_fraction = trees[0].text == r"\frac"
    divider = len(tree_leaves(trees[:2])) if is_fraction else find_tree(words, UNIT_DIVIDERS)
    if divider < 0:
        return MathUnit(name_of_unit(words), "")
    return MathUnit(name_of_unit(words[:divider]), name_of_unit(words[divider:]))


def name_of_unit(words: Trees) -> str:
    """The first known unit among the words, with its power."""
    known = [word for word, following in with_next_tree(words) if is_known_unit(word, following)]
    if not known:
        return ""
    name, power = UNIT_WORDS[known[0].text], find_tree(words, UNIT_POWERS)
    return name if power < 0 else f"{name}^{UNIT_POWERS[words[power].text]}"


def is_known_unit(word: TokenTree, following: TokenTree) -> bool:
    """`in` is inches in `5 in` and `5 in^2`, but not in `5 in total`."""
    if word.text == "in":
        return following.kind in ("nothing", "symbol")
    return word.text in UNIT_WORDS


def units_agree(a: MathUnit, b: MathUnit) -> bool:
    """Whether two units agree. A part that either of them leaves out agrees with anything."""
    return all(x == y or not x or not y for x, y in zip(a, b, strict=True))
