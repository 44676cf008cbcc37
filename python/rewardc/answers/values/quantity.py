"""Reads one number or expression, with the percent sign, base or unit that follows it."""

from ..javascript import js_regex
from ..limits import MathBudget, NoMathValue
from ..syntax.expression import parse_math_expression
from ..syntax.symbols import CURRENCY_UNITS, is_currency
from ..syntax.trees import (
    TokenTree,
    Trees,
    leading_tree,
    rewrite_tokens,
    spell_trees,
    tree_at,
    tree_leaves,
    trees_contain,
    with_next_tree,
    with_previous_tree,
)
from ..vocabulary import GRAMMAR_WORDS, QUALIFIER_WORDS
from .evaluate import sample_expression
from .units import NO_UNIT, read_unit
from .value import MathInfinity, MathQuantity, MathText, MathUnit

# A value's trees, and the unit that was removed from them.
MeasuredTrees = tuple[Trees, MathUnit]

INFINITY_SIGNS = {"∞": 1, "+∞": 1, "-∞": -1}

CASELESS_SPELLING = js_regex(r"[A-E]|[A-Za-z]{2,}")
DIGITS_IN_BASE = js_regex(r"-?\(?[\d.]+\)?")
BRACKETED_BASE = js_regex(r"^\((\d+)\)$")


def read_quantity(priced: Trees, budget: MathBudget) -> MathQuantity | MathInfinity | MathText:
    trees, currency = without_currency(priced)
    measured, (of, per) = without_base(trees) or without_degrees(*without_unit_words(trees))
    percent = ends_in_percent(measured)
    unit = MathUnit("%" if percent else of or currency, per)
    number = measured[:-1] if percent else measured
    spelling = spell_folding_case(number)
    if spelling in INFINITY_SIGNS:
        return MathInfinity(INFINITY_SIGNS[spelling])
    try:
        samples = sample_expression(parse_math_expression(number), budget)
    except NoMathValue:
        return MathText(spell_folding_case(trees))
    return MathQuantity(samples, spelling, percent, unit, labels_in(trees))


def labels_in(trees: Trees) -> list[str]:
    words = (token.text for token in tree_leaves(trees) if token.kind == "word")
    return [word for word in words if word not in GRAMMAR_WORDS]


def spell_folding_case(trees: Trees) -> str:
    """Spells trees with words and the choices A to E in lower case.

    Variables keep their case, since `r` is not `R`.
    """
    spelling = spell_trees(trees)
    return spelling.lower() if CASELESS_SPELLING.fullmatch(spelling) else spelling


def without_symbol(trees: Trees, symbol: str) -> Trees:
    return rewrite_tokens(trees, lambda token: [] if token.text == symbol else [token])


def without_currency(trees: Trees) -> tuple[Trees, str]:
    sign = next(filter(is_currency, tree_leaves(trees)), None)
    if sign is None:
        return trees, ""
    return without_symbol(trees, sign.text), CURRENCY_UNITS[sign.text]


def without_base(trees: Trees) -> MeasuredTrees | None:
    r"""`204_5` is the digits 204 in the unit "base 5", and `9 \pmod{11}` is 9 in "mod 11"."""
    last = tree_at(trees, -1)
    if tree_at(last.items, 0).text == r"\mod":
        return trees[:-1], MathUnit(f"mod {spell_trees(last.items[1:])}", "")
    value, mark = trees[:-2], tree_at(trees, -2).text
    if mark == r"\mod":
        return value, MathUnit(f"mod {spell_trees([last])}", "")
    if mark != "_" or not DIGITS_IN_BASE.fullmatch(spell_trees(value)):
        return None
    return value, MathUnit("base " + BRACKETED_BASE.sub(r"\1", spell_trees([last])), "")


def without_unit_words(trees: Trees) -> MeasuredTrees:
    """Removes a unit such as `cm^2`, `miles per hour` or `(apples)`, if it has no number."""
    start = start_of_unit(trees)
    if start <= 0:
        return trees, NO_UNIT
    words = tree_leaves(trees[start:])
    if not all(is_part_of_unit(word, previous) for word, previous in with_previous_tree(words)):
        return trees, NO_UNIT
    return trees[:start], read_unit(trees[start:])


def start_of_unit(trees: Trees) -> int:
    for index, (tree, following) in enumerate(with_next_tree(trees)):
        if leading_tree(following if tree.text == r"\frac" else tree).kind == "word":
            return index
    return -1


def is_part_of_unit(token: TokenTree, previous: TokenTree) -> bool:
    if token.kind == "numeral":
        return previous.text == "^" and len(token.text) == 1
    if token.kind == "symbol":
        return token.text in ("/", "^", ".", "-", r"\frac")
    is_case = token.text in ("even", "odd") and previous.text in ("for", "all")
    return not is_case and token.text not in QUALIFIER_WORDS


def without_degrees(trees: Trees, unit: MathUnit) -> MeasuredTrees:
    r"""Degrees are a unit, except under a function such as `\sin`, which needs their value."""
    tokens = tree_leaves(trees)
    if not trees_contain(tokens, ["°"]) or any(map(is_angle_function, tokens)):
        return trees, unit
    return without_symbol(trees, "°"), MathUnit("deg", unit.per)


def is_angle_function(token: TokenTree) -> bool:
    return token.kind == "function" and token.text != "sqrt"


def ends_in_percent(trees: Trees) -> bool:
    """In `1 + 5%` the sign belongs to one term, not to the whole."""
    return tree_at(trees, -1).text == "%" and not trees_contain(trees[1:-1], ["+", "-", "%"])
