"""Checks the arithmetic in a chain of equations, so that `19 = 18` does not pass for 18."""

from collections.abc import Sequence
from itertools import pairwise

from ..javascript import js_regex
from ..limits import MathBudget, NoMathValue
from ..numbers.powers import scalar_magnitude
from ..numbers.scalar import MathScalar, exact_fraction
from ..syntax.trees import TokenTree, Trees, tree_at, tree_leaves, trees_hold, with_next_tree
from .quantity import read_quantity
from .value import MathQuantity

PLAIN_NUMERAL = js_regex(r"[+-]?\d*(?:\.(\d+))?")
ROUNDED_OPERAND = js_regex(r"\.(?:\d{3}|33|67)")
SCIENTIFIC_DECIMAL = js_regex(r"\.\d+(?:\*10\^|e)")

# Units in which the same number has other digits.
NOTATION_UNITS = ("base", "deg", "rad", "cent")


def has_false_step(sides: Sequence[Trees], budget: MathBudget) -> bool:
    """Whether two neighbouring sides are numbers that differ by more than a rounding."""
    if any(trees_hold(tree_leaves(side), [r"\mod"]) for side in sides):
        return False
    for index, pair in enumerate(pairwise(sides)):
        left, right = without_shared_unit(*pair)
        if not is_arithmetic(left) or not is_arithmetic(right) or has_own_meaning(left):
            continue
        a, b = number_of_side(left, budget), number_of_side(right, budget)
        if not a or not b or is_conversion(a, b) or numbers_agree(a, b):
            continue
        # In `3 + 4 = 7 * 2 = 14`, each side carries the last result on.
        carried = number_of_side(right[:1], budget) if index + 2 < len(sides) else None
        if not (carried and numbers_agree(a, carried)) and not is_estimate([*left, *right], a, b):
            return True
    return False


def without_shared_unit(left: Trees, right: Trees) -> tuple[Trees, Trees]:
    """`5 cm + 3 cm = 9 cm` as `5 + 3 = 9`."""
    unit = tree_at(right, -1)
    if unit.kind != "word" or trees_hold(left, ["^"]):
        return left, right
    left, right = ([tree for tree in side if tree.text != unit.text] for side in (left, right))
    return left, right


def number_of_side(side: Trees, budget: MathBudget) -> MathQuantity | None:
    """The real number that a side spells, if it has no variable. The `x` of `3 x 4` multiplies."""
    if not is_arithmetic(side):
        return None
    trees = [TokenTree("symbol", "*") if tree.text == "x" else tree for tree in side]
    value = read_quantity(trees, budget)
    if not isinstance(value, MathQuantity) or len(value.samples) > 1:
        return None
    return value if constant_of(value).is_real() else None


def constant_of(quantity: MathQuantity) -> MathScalar:
    value = quantity.samples[0]
    if value is None:
        raise NoMathValue
    return value


def is_arithmetic(side: Trees) -> bool:
    r"""`\log 8` and `\sin 30` do not count, since their base and their unit are a guess."""
    tokens = tree_leaves(side)
    for token, following in with_next_tree(tokens):
        is_guess = token.kind == "function" and token.text not in ("sqrt", "cbrt", "ln")
        if is_guess and not trees_hold(tokens, ["_", "°", "π"]):
            return False
        multiplies = token.text == "x" and following.kind == "numeral"
        if token.kind == "letter" and token.text != "π" and not multiplies:
            return False
    return True


def has_own_meaning(left: Trees) -> bool:
    """`3 dogs = 12 legs`, `80 - 25% = 60`, `π(10) = 4` and `[2.5] = 2` are not arithmetic."""
    is_discount = trees_hold(left, ["%"]) and trees_hold(left, ["+", "-"])
    is_function = "".join(tree.text for tree in left) in ("π()", "[]")
    return is_discount or is_function or any(token.kind == "word" for token in tree_leaves(left))


def is_conversion(a: MathQuantity, b: MathQuantity) -> bool:
    units = (a.unit.of, b.unit.of)
    if units[0] == units[1]:
        return False
    return all(units) or any(unit.startswith(NOTATION_UNITS) for unit in units)


def numbers_agree(a: MathQuantity, b: MathQuantity) -> bool:
    if any(value.equals(constant_of(b)) for value in readings_of(a, b)):
        return True
    return may_round(b, a) or may_round(a, b)


def may_round(rounded: MathQuantity, exact: MathQuantity) -> bool:
    """A decimal may round a value, and a percentage a share. A whole number is meant exactly."""
    is_share = rounded.percent and not exact.percent
    return (is_share or "." in rounded.spelling) and rounds_to(exact, rounded)


def readings_of(quantity: MathQuantity, other: MathQuantity) -> list[MathScalar]:
    """The value of `quantity`, and also on the scale of `other` if only one is a percentage."""
    value, hundred = constant_of(quantity), exact_fraction(100)
    if quantity.percent == other.percent:
        return [value]
    return [value, value * hundred if other.percent else value / hundred]


def rounds_to(exact: MathQuantity, rounded: MathQuantity) -> bool:
    """Whether `rounded` is a numeral that is off by less than one in its last place."""
    numeral = PLAIN_NUMERAL.fullmatch(rounded.spelling)
    if numeral is None:
        return False
    step = exact_fraction(1, 10 ** len(numeral[1] or ""))
    written = constant_of(rounded)
    return any(is_within(value, written, step) for value in readings_of(exact, rounded))


def is_estimate(trees: Trees, a: MathQuantity, b: MathQuantity) -> bool:
    """A result may be off by half a percent if it comes from 3.14 for π, or a rounded decimal."""
    is_rounded = ROUNDED_OPERAND.search(a.spelling) or SCIENTIFIC_DECIMAL.search(b.spelling)
    if not is_rounded and not trees_hold(tree_leaves(trees), ["π"]):
        return False
    x, y = constant_of(a), constant_of(b)
    return is_within(x, y, scalar_magnitude(x) / exact_fraction(200))


def is_within(a: MathScalar, b: MathScalar, distance: MathScalar) -> bool:
    return (scalar_magnitude(a - b) - distance).sign() < 0
