"""Evaluates an expression at sample points, as in polynomial identity testing.

At each point, a variable's value is a hash of its name. Two different polynomials of modest degree
almost never agree at such points, and the arithmetic on them is exact.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from ..javascript import js_big_int, js_regex
from ..limits import MAX_SCALAR_BITS, MathBudget, NoMathValue
from ..numbers.exponential import SCALAR_PI, scalar_exp
from ..numbers.operations import MATH_OPERATIONS
from ..numbers.scalar import SCALAR_I, SCALAR_ONE, MathScalar, exact_fraction
from ..syntax.expression import MathExpression
from ..syntax.trees import Trees, trees_contain

# An expression's value at each sample point where it has one. A constant has a single sample.
PointSamples = Sequence[MathScalar | None]

NAME_HASH_MODULUS = 1_000_003

# Each sample point maps a variable's hash to its value. The first point is in (0, 1), for inverse
# sines. The third is an integer, for factorials. The last two may be negative, to tell `|x|` from
# `x`.
SAMPLE_POINTS: list[Callable[[int], MathScalar]] = [
    lambda hashed: exact_fraction(100_000 + hashed, 1_299_709),
    lambda hashed: exact_fraction(200_000 + hashed, 104_729),
    lambda hashed: exact_fraction(11 + hashed % 97),
    lambda hashed: exact_fraction(-100_000 - hashed, 104_729),
    lambda hashed: exact_fraction(hashed - 500_000, 15_013),
]

# The extra points. Two are opposite and far from 0, to tell `|x + 10|` from `x + 10`. Two more are
# integers, for factorials. The first of those reverses the variables' order, so that `(n - k)!` has
# a value.
EXTRA_SAMPLE_POINTS: list[Callable[[int], MathScalar]] = [
    lambda hashed: exact_fraction(1009 * (100_000 + hashed), 7),
    lambda hashed: exact_fraction(-1009 * (100_000 + hashed), 7),
    lambda hashed: exact_fraction(108 - hashed % 97),
    lambda hashed: exact_fraction(11 + hashed % 89),
]

ALL_SAMPLE_POINTS = SAMPLE_POINTS + EXTRA_SAMPLE_POINTS

# The seed of each point's hashes. A point that mirrors another shares its seed.
SAMPLE_POINT_SEEDS = [0, 1, 2, 3, 4, 5, 5, 2, 6]

# The points before this one give every variable a positive value.
FIRST_SIGNED_POINT = 3

MAX_NUMBERS_FOR_MIDPOINTS = 3
SHORT_INTEGER = js_regex(r"\d{1,9}")

NAMED_SCALARS = {"π": SCALAR_PI, "i": SCALAR_I, "e": scalar_exp(SCALAR_ONE)}


def needs_extra_points(tokens: Trees) -> bool:
    return trees_contain(tokens, {"|", "abs", "sqrt", "!", r"\binom"})


def midpoints_of(tokens: Trees) -> list[int]:
    """Sample points for absolute values, each times two.

    The argument of an absolute value often changes sign at a number in the text. Points halfway
    between those numbers, and halfway to 0, tell `|(x - 20)(x - 30)|` and `|x^2 - 5x + 6|` from
    their arguments.
    """
    if not trees_contain(tokens, ("|", "abs")):
        return []
    wholes = {int(token.text) for token in tokens if SHORT_INTEGER.fullmatch(token.text)}
    largest = sorted({0, *wholes}, reverse=True)[: MAX_NUMBERS_FOR_MIDPOINTS + 1]
    sums = (total for high, low in pairwise(largest) for total in (high, high + low))
    return [signed for total in dict.fromkeys(sums) for signed in (total, -total)]


def needs_whole_numbers(samples: PointSamples) -> bool:
    """Whether an expression has no value at the fractional positive points, as for `n!`."""
    return not any(samples[:2])


def sample_expression(expression: MathExpression, budget: MathBudget) -> PointSamples:
    """Evaluates an expression at each sample point. Gives up if it has a value at none."""
    payers = [budget] * len(SAMPLE_POINTS)
    if budget.extra_point_budget:
        payers += [budget.extra_point_budget] * (len(EXTRA_SAMPLE_POINTS) + len(budget.midpoints))
    midpoints = [*[None] * len(ALL_SAMPLE_POINTS), *budget.midpoints]
    samples: list[MathScalar | None] = []
    for point, payer in enumerate(payers):
        evaluator = PointEvaluator(payer, point, midpoints[point])
        try:
            value = evaluator.evaluate(expression)
        except NoMathValue:
            value = None
        if not evaluator.used_variable and payer is budget:
            samples = [value]
            break
        samples.append(value)
    if not any(samples):
        raise NoMathValue
    return samples


class PointEvaluator:
    __slots__ = ("budget", "midpoint", "point", "used_variable")

    def __init__(self, budget: MathBudget, point: int, midpoint: int | None) -> None:
        self.budget = budget
        self.point = point
        self.midpoint = midpoint
        self.used_variable = False

    def evaluate(self, expression: MathExpression) -> MathScalar:
        kind, text, operands = expression
        if kind == "numeral":
            return self.charged(numeral_value(text))
        if kind == "name":
            return self.charged(self.name_value(text))
        values = [self.evaluate(operand) for operand in operands]
        if kind == "call":
            operation = MATH_OPERATIONS[text]
            self.budget.spend(operation.cost(*values))
            return self.charged(operation.apply(*values))
        total = values[0]
        for value in values[1:]:
            total = self.charged(total + value if kind == "sum" else total * value)
        return total

    def charged(self, value: MathScalar) -> MathScalar:
        self.budget.spend(value.arithmetic_cost())
        return value

    def name_value(self, name: str) -> MathScalar:
        if name in NAMED_SCALARS:
            return NAMED_SCALARS[name]
        self.used_variable = True
        if self.midpoint is not None:
            return exact_fraction(self.midpoint * 10_000_019 + hash_variable(name, 0), 20_000_038)
        return ALL_SAMPLE_POINTS[self.point](hash_variable(name, SAMPLE_POINT_SEEDS[self.point]))


def numeral_value(text: str) -> MathScalar:
    """The exact value of a numeral such as `12`, `.5`, `1.5e-3` or `0.1(6)`."""
    if text.isdigit():
        return exact_fraction(js_big_int(text))
    mantissa, _, exponent = text.lower().partition("e")
    terminating, _, repeating = mantissa.removesuffix(")").partition("(")
    whole, _, decimals = terminating.partition(".")
    digits = exact_fraction(js_big_int(whole + decimals or "0"))
    if repeating:
        digits += exact_fraction(js_big_int(repeating), 10 ** len(repeating) - 1)
    tens = js_big_int(exponent or "0") - len(decimals)
    if abs(tens) * 3 > MAX_SCALAR_BITS:
        raise NoMathValue
    return digits * (exact_fraction(10**tens) if tens >= 0 else exact_fraction(1, 10**-tens))


def hash_variable(name: str, seed: int) -> int:
    """Hashes a variable's name.

    Cubing keeps the values of `a`, `b` and `c` from lying on a line. No product exceeds 2^53, so
    doubles compute it exactly.
    """
    hashed = 7919 * (seed + 1)
    for unit in name:
        hashed = (hashed + 65_537 * ord(unit)) ** 3 % NAME_HASH_MODULUS
    return hashed
