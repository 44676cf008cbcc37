"""Decides whether a reply's value is equivalent to the reference's.

The relation is not symmetric: the reply `m + n = 7` matches the reference `7`, but the reverse does
not hold.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ..javascript import js_regex
from ..limits import MathBudget, NoMathValue
from ..numbers.scalar import SCALAR_ONE, MathScalar
from ..values.evaluate import PointSamples
from ..values.read import assigns_names
from ..values.regions import as_region, constrained_names
from ..values.value import (
    IntervalEnd,
    MathEquation,
    MathInequality,
    MathInfinity,
    MathList,
    MathMatrix,
    MathQuantity,
    MathRatio,
    MathRegion,
    MathText,
    MathTuple,
    MathValue,
    RealInterval,
)
from .labels import label_conflicts
from .quantities import are_proportional, combine_samples, common_factor, same_quantity

# Names whose order in a point is a convention.
USUAL_AXES = ["xyz", "abcdef", "pqr", "mn", "uvw", "hk", "rθ", "ρθφ", "αβγ", "123456789"]

SUBSCRIPTED_STEM = js_regex(r"._")
VARIABLE_LABEL = js_regex(r"[^_](?:_.+)?")
TIME_OF_DAY = js_regex(r"[012]?\d(?::[0-5]\d)+")


def same_value(reply: MathValue, reference: MathValue, budget: MathBudget) -> bool:
    budget.spend(1)
    of_one_kind = type(reply) is type(reference)
    if of_one_kind and SAME_OF_KIND[type(reply)](reply, reference, budget):
        return True
    if is_set_of_reals(reply) or is_set_of_reals(reference):
        return same_region(reply, reference, budget)
    if of_one_kind:
        return False
    if isinstance(reply, MathEquation):
        return reply.gives_value and same_value(reply.right, reference, budget)
    if isinstance(reply, MathList) and repeats_answer(reply, reference, budget):
        return True
    if isinstance(reference, MathEquation):
        return reference.label != "" and same_value(reply, reference.right, budget)
    return same_across_kinds(reply, reference, budget)


def same_across_kinds(reply: MathValue, reference: MathValue, budget: MathBudget) -> bool:
    if isinstance(reply, MathQuantity | MathText) and isinstance(
        reference, MathQuantity | MathText
    ):
        return reply.spelling == reference.spelling
    if isinstance(reply, MathRatio) and isinstance(reference, MathQuantity):
        return ratio_is_fraction(reply, reference, budget)
    if isinstance(reply, MathQuantity) and isinstance(reference, MathRatio):
        return ratio_is_fraction(reference, reply, budget)
    # The reference `1, 3` lists two answers, which the point or interval `(1, 3)` does not.
    if isinstance(reference, MathList) and not assigns_names(reference):
        return False
    a, b = coordinates_of(reply), coordinates_of(reference)
    return a is not None and b is not None and same_in_order(a, b, budget)


def coordinates_of(value: MathValue) -> Sequence[MathValue] | None:
    """The entries of a point, a row, a column, `x = 1, y = 2` or `1, 2`."""
    match value:
        case MathTuple("()", items):
            return items
        case MathMatrix(columns, items) if columns in (1, len(items)):
            return items
        case MathList("and", items) if assigns_names(value):
            return in_order_of_names(items)
        case MathList("and", items) if not constrained_names(value):
            return items
        case _:
            return None


def in_order_of_names(items: Sequence[MathValue]) -> Sequence[MathValue]:
    """Orders coordinates by name, so that `y = 2, x = 1` is the point `(1, 2)`.

    Names with no usual order stay as they were written.
    """
    labels = [item.label.lower() if isinstance(item, MathEquation) else "" for item in items]
    stem = labels[0][:2] if SUBSCRIPTED_STEM.match(labels[0]) else ""
    names = [label.removeprefix(stem) for label in labels]
    for axes in USUAL_AXES:
        if set(names) <= set(axes):
            return [items[at] for axis in axes for at, name in enumerate(names) if name == axis]
    return items


def same_in_order(a: Sequence[MathValue], b: Sequence[MathValue], budget: MathBudget) -> bool:
    return len(a) == len(b) and all(same_value(x, y, budget) for x, y in zip(a, b, strict=True))


def same_list(reply: MathList, reference: MathList, budget: MathBudget) -> bool:
    """Compares lists in any order.

    A reply may repeat an item, unless the reference repeats one too, in which case the counts must
    match.
    """
    # Between inequalities, "and" is not "or".
    if reply.joiner != reference.joiner and is_set_of_reals(reply):
        return False
    a, b = reply.items, reference.items
    conflicts = label_conflicts(b)

    def fits(item: MathValue, other: MathValue) -> bool:
        return same_value(item, other, budget) and not conflicts(item, other)

    if len(a) <= len(b):
        return len(a) == len(b) and same_in_any_order(a, b, fits)
    matches = [[id(other) for other in b if fits(item, other)] for item in a]
    if any(len(targets) != 1 for targets in matches):
        return False
    return len({targets[0] for targets in matches}) == len(b)


def same_in_any_order(
    a: Sequence[MathValue], b: Sequence[MathValue], fits: Callable[[MathValue, MathValue], bool]
) -> bool:
    unmatched = list(b)
    for item in a:
        for index, other in enumerate(unmatched):
            if fits(item, other):
                del unmatched[index]
                break
        else:
            return False
    return True


def repeats_answer(reply: MathList, reference: MathValue, budget: MathBudget) -> bool:
    """Whether every item is the reference.

    `1/2 or 0.5` gives one answer twice, which is not hedging.
    """
    return all(same_value(item, reference, budget) for item in reply.items)


def same_equation(a: MathEquation, b: MathEquation, budget: MathBudget) -> bool:
    named = a.label and b.label and may_name_the_same(a.label, b.label)
    if (named or same_value(a.left, b.left, budget)) and same_value(a.right, b.right, budget):
        return True
    return factor_between([a.left, a.right], [b.left, b.right], budget) is not None


def may_name_the_same(a: str, b: str) -> bool:
    """Whether two labels may name the same thing.

    `y` may be `f(x)`, and `x` may be `x_1`, but `x` is not `y` and `a_1` is not `a_2`.
    """
    one_is_variable = bool(VARIABLE_LABEL.fullmatch(a)) != bool(VARIABLE_LABEL.fullmatch(b))
    return a == b or one_is_variable or a == b[0] or a[0] == b


def same_inequality(a: MathInequality, b: MathInequality, budget: MathBudget) -> bool:
    if a.signs != b.signs:
        return False
    if same_in_order(a.sides, b.sides, budget):
        return True
    for index, relation in enumerate(a.signs):
        factor = factor_between(a.sides[index:], b.sides[index:], budget)
        if factor is None or not factor.is_real() or (relation != "≠" and factor.sign() <= 0):
            return False
    return True


def factor_between(
    a: Sequence[MathValue], b: Sequence[MathValue], budget: MathBudget
) -> MathScalar | None:
    """The ratio of one relation's `left - right` to the other's, if that ratio is constant."""
    x, y = difference_of_sides(a[0], a[1]), difference_of_sides(b[0], b[1])
    return common_factor(x, y, budget) if x and y else None


def difference_of_sides(left: MathValue, right: MathValue) -> PointSamples | None:
    if not isinstance(left, MathQuantity) or not isinstance(right, MathQuantity):
        return None
    if left.unit.of or right.unit.of:
        return None
    return combine_samples(left.samples, right.samples, MathScalar.__sub__)


def is_set_of_reals(value: MathValue) -> bool:
    if isinstance(value, MathList):
        return any(map(is_set_of_reals, value.items))
    if isinstance(value, MathEquation):
        return is_set_of_reals(value.right)
    return isinstance(value, MathRegion | MathInequality)


def same_region(reply: MathValue, reference: MathValue, budget: MathBudget) -> bool:
    reply_name, reference_name = (
        next(iter(constrained_names(value)), "") for value in (reply, reference)
    )
    if reply_name and reference_name and not may_name_the_same(reply_name, reference_name):
        return False
    a, b = intervals_if_any(reply, budget), intervals_if_any(reference, budget)
    if a is None or b is None or len(a) != len(b):
        return False

    def same_end(x: IntervalEnd, y: IntervalEnd) -> bool:
        return x.closed == y.closed and same_value(x.at, y.at, budget)

    pairs = zip(a, b, strict=True)
    return all(same_end(x.low, y.low) and same_end(x.high, y.high) for x, y in pairs)


def intervals_if_any(value: MathValue, budget: MathBudget) -> Sequence[RealInterval] | None:
    with suppress(NoMathValue):
        return as_region(value, budget).intervals
    return None


def same_ratio(a: MathRatio, b: MathRatio, budget: MathBudget) -> bool:
    """Ratios may be scaled. Two times of day may not: `4:30` is not `2:15`."""
    if same_in_order(a.parts, b.parts, budget):
        return True
    if len(a.parts) != len(b.parts) or (is_time_of_day(a) and is_time_of_day(b)):
        return False
    return all(
        are_proportional(a.parts[0].samples, x.samples, b.parts[0].samples, y.samples, budget)
        for x, y in zip(a.parts, b.parts, strict=True)
    )


def is_time_of_day(ratio: MathRatio) -> bool:
    return bool(TIME_OF_DAY.fullmatch(":".join(part.spelling for part in ratio.parts)))


def ratio_is_fraction(ratio: MathRatio, quantity: MathQuantity, budget: MathBudget) -> bool:
    """Whether a ratio equals a quantity: `1:2` is `1/2`, and `4:00` is `4 pm`."""
    if len(ratio.parts) != 2:
        return False
    top, bottom = ratio.parts
    if bottom.spelling == "00":
        return same_quantity(top._replace(unit=bottom.unit), quantity, budget)
    return are_proportional(top.samples, bottom.samples, quantity.samples, [SCALAR_ONE], budget)


SAME_OF_KIND: dict[type, Callable[[Any, Any, MathBudget], bool]] = {
    MathQuantity: same_quantity,
    MathText: lambda a, b, _: a.spelling != "" and a.spelling == b.spelling,
    MathInfinity: lambda a, b, _: a.sign == b.sign,
    MathRatio: same_ratio,
    MathTuple: lambda a, b, budget: (
        a.brackets == b.brackets and same_in_order(a.items, b.items, budget)
    ),
    MathMatrix: lambda a, b, budget: (
        a.columns == b.columns and same_in_order(a.items, b.items, budget)
    ),
    MathList: same_list,
    MathRegion: same_region,
    MathEquation: same_equation,
    MathInequality: same_inequality,
}
