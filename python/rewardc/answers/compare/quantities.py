"""Decides whether two numbers or expressions are equal, or are multiples of each other."""

from collections.abc import Callable, Iterator

from ..javascript import js_regex
from ..limits import MathBudget
from ..numbers.powers import scalar_magnitude
from ..numbers.scalar import MathScalar, exact_fraction
from ..values.evaluate import FIRST_SIGNED_POINT, PointSamples, needs_whole_numbers
from ..values.units import units_agree
from ..values.value import MathQuantity

# A decimal stands for a value that it rounds only if it has this many places and digits.
MIN_ROUNDED_PLACES = 6
MIN_ROUNDED_DIGITS = 4

# Digits past this many are the rounding error of a printed double.
DIGITS_OF_DOUBLE = 15

DECIMAL_SPELLING = js_regex(r"[+-]?(\d*)\.(\d+)")
TERMINATING_SPELLING = js_regex(r"[+-]?[\d.]+")


def same_quantity(a: MathQuantity, b: MathQuantity, budget: MathBudget) -> bool:
    if a.rounded and not b.rounded and same_quantity(a.rounded, b, budget):
        return True
    if b.rounded and not a.rounded and same_quantity(a, b.rounded, budget):
        return True
    if not units_agree(a.unit, b.unit):
        return is_in_cents(a, b, budget) or is_in_cents(b, a, budget)
    if a.spelling == b.spelling or same_samples(a.samples, b.samples, budget):
        return True
    if decimal_rounds(a, b) or decimal_rounds(b, a):
        return True
    if a.percent == b.percent:
        return False
    percentage, plain = (a, b) if a.percent else (b, a)
    return is_hundredfold(percentage, plain, budget)


def is_in_cents(cents: MathQuantity, whole: MathQuantity, budget: MathBudget) -> bool:
    is_money = cents.unit.of == "cent" and whole.unit.of in ("usd", "eur")
    return is_money and cents.unit.per == whole.unit.per and is_hundredfold(cents, whole, budget)


def is_hundredfold(a: MathQuantity, b: MathQuantity, budget: MathBudget) -> bool:
    share = combine_samples(a.samples, [exact_fraction(100)], MathScalar.__truediv__)
    return same_samples(share, b.samples, budget)


def same_samples(a: PointSamples, b: PointSamples, budget: MathBudget) -> bool:
    r"""Whether two expressions agree at the sample points.

    Both must have a value at the same positive points. Where variables may be negative, only real
    values count, so `\ln x^2` is `2 \ln x` but `\sqrt{x^2}` is not `x`. An expression that needs
    integers is compared only where it has a value.
    """
    agreed = False
    for point, (x, y) in enumerate(paired_samples(a, b)):
        if point >= FIRST_SIGNED_POINT and not (x and y and x.is_real() and y.is_real()):
            continue
        if not x and (not y or needs_whole_numbers(a)):
            continue
        if not y and needs_whole_numbers(b):
            continue
        if not x or not y:
            return False
        budget.spend(x.arithmetic_cost() + y.arithmetic_cost())
        if not x.equals(y):
            return False
        agreed = True
    return agreed


def paired_samples(
    a: PointSamples, b: PointSamples
) -> Iterator[tuple[MathScalar | None, MathScalar | None]]:
    """Pairs the samples point by point. A constant's single sample stands for every point."""
    for point in range(max(len(a), len(b))):
        yield a[point % len(a)], b[point % len(b)]


def combine_samples(
    a: PointSamples, b: PointSamples, combine: Callable[[MathScalar, MathScalar], MathScalar]
) -> PointSamples:
    return [x and y and combine(x, y) for x, y in paired_samples(a, b)]


def decimal_rounds(decimal: MathQuantity, exact: MathQuantity) -> bool:
    """Whether `decimal` is `exact` rounded or cut off. One decimal never stands for another."""
    spelling = DECIMAL_SPELLING.fullmatch(decimal.spelling)
    if spelling is None:
        return False
    whole, places = spelling.groups()
    digits = len((whole + places).lstrip("0"))
    if len(places) < MIN_ROUNDED_PLACES or digits < MIN_ROUNDED_DIGITS:
        return False
    if TERMINATING_SPELLING.fullmatch(exact.spelling) or len(exact.samples) > 1:
        return False
    written, value = decimal.samples[0], exact.samples[0]
    if not written or not value or not value.is_real() or value.sign() != written.sign():
        return False

    trusted = len(places) - max(digits - DIGITS_OF_DOUBLE, 0)
    scale = exact_fraction(10 ** max(trusted, MIN_ROUNDED_PLACES))
    shortfall = (scalar_magnitude(value) - scalar_magnitude(written)) * scale
    return -shortfall.denominator <= 2 * shortfall.real < 2 * shortfall.denominator


def common_factor(a: PointSamples, b: PointSamples, budget: MathBudget) -> MathScalar | None:
    """The constant `c` for which `a = c * b`, if both vary and there is one."""
    x, y = a[0], b[0]
    if not x or not y or x.is_zero() or y.is_zero() or same_samples(a, [x], budget):
        return None
    factor = x / y
    return factor if same_samples(a, multiply_samples(b, [factor]), budget) else None


def are_proportional(
    a: PointSamples, b: PointSamples, c: PointSamples, d: PointSamples, budget: MathBudget
) -> bool:
    """Whether `a : b` is `c : d`, where none is zero."""
    if any(not first or first.is_zero() for first in (a[0], b[0], c[0], d[0])):
        return False
    return same_samples(multiply_samples(a, d), multiply_samples(b, c), budget)


def multiply_samples(a: PointSamples, b: PointSamples) -> PointSamples:
    return combine_samples(a, b, MathScalar.__mul__)
