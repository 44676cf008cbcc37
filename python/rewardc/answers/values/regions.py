"""Converts intervals, inequalities and set operations to one normal form, a region.

A region is a list of disjoint intervals in ascending order.
"""

from collections.abc import Iterable

from ..limits import MathBudget, NoMathValue
from .value import (
    IntervalEnd,
    MathEquation,
    MathInequality,
    MathInfinity,
    MathList,
    MathQuantity,
    MathRegion,
    MathText,
    MathTuple,
    MathValue,
    RealInterval,
)

BOTTOM_END = IntervalEnd(MathInfinity(-1), closed=False)
TOP_END = IntervalEnd(MathInfinity(1), closed=False)

ALL_REALS = MathRegion([RealInterval(BOTTOM_END, TOP_END)])
NO_REALS = MathRegion([])


def as_region(value: MathValue, budget: MathBudget) -> MathRegion:
    """The set of real numbers that a value describes. Gives up if it describes none."""
    match value:
        case MathRegion():
            return value
        case MathQuantity():
            end = interval_end(value, closed=True)
            return MathRegion([RealInterval(end, end)])
        case MathTuple(brackets, [first, second]):
            low = interval_end(first, brackets.startswith("["))
            return region_between(low, interval_end(second, brackets.endswith("]")), budget)
        case MathEquation() if value.label:
            return as_region(value.right, budget)
        case MathInequality():
            return region_of_inequality(value, budget)
        case MathList():
            return region_of_list(value, budget)
        case _:
            raise NoMathValue


def interval_end(at: MathValue, closed: bool) -> IntervalEnd:
    if isinstance(at, MathInfinity):
        return IntervalEnd(at, closed=False)
    if not isinstance(at, MathQuantity):
        raise NoMathValue
    return IntervalEnd(at, closed)


def region_between(low: IntervalEnd, high: IntervalEnd, budget: MathBudget) -> MathRegion:
    if compare_ends(low, high, budget) >= 0:
        raise NoMathValue
    return MathRegion([RealInterval(low, high)])


def region_of_inequality(inequality: MathInequality, budget: MathBudget) -> MathRegion:
    sides, signs, subject = inequality
    if subject < 0:
        raise NoMathValue
    if signs[0] == "≠":
        return region_complement(as_region(sides[1 - subject], budget))
    low, high = BOTTOM_END, TOP_END
    if subject > 0:
        low = interval_end(sides[subject - 1], signs[subject - 1] == "≤")
    if subject < len(signs):
        high = interval_end(sides[subject + 1], signs[subject] == "≤")
    return region_between(low, high, budget)


def region_of_list(value: MathList, budget: MathBudget) -> MathRegion:
    """`x > 0 and x ≠ 1` is an intersection. `x < 0 and x > 1` can only mean a union."""
    joiner, items = value
    if len(set(constrained_names(value))) > 1:
        raise NoMathValue
    if joiner == "set" and not all(isinstance(item, MathQuantity) for item in items):
        raise NoMathValue
    regions = [as_region(item, budget) for item in items]
    if joiner != "and" or not any(isinstance(item, MathInequality) for item in items):
        return region_union(regions, budget)
    common = region_intersection(regions, budget)
    return common if common.intervals else region_union(regions, budget)


def constrained_names(value: MathValue) -> list[str]:
    match value:
        case MathList():
            return [name for item in value.items for name in constrained_names(item)]
        case MathEquation():
            subject = value.left
        case MathInequality() if value.subject >= 0:
            subject = value.sides[value.subject]
        case _:
            return []
    return [subject.spelling] if isinstance(subject, MathQuantity | MathText) else []


def region_union(regions: Iterable[MathRegion], budget: MathBudget) -> MathRegion:
    merged: list[RealInterval] = []
    for interval in ascending_intervals(regions, budget):
        if not merged or ends_leave_gap(merged[-1].high, interval.low, budget):
            merged.append(interval)
            continue
        reach = compare_ends(interval.high, merged[-1].high, budget)
        if reach > 0 or (reach == 0 and interval.high.closed):
            merged[-1] = RealInterval(merged[-1].low, interval.high)
    return MathRegion(merged)


def ascending_intervals(regions: Iterable[MathRegion], budget: MathBudget) -> list[RealInterval]:
    """Sorts by insertion, so that JavaScript and Python spend the same operations."""
    ascending: list[RealInterval] = []
    for region in regions:
        for interval in region.intervals:
            at = len(ascending)
            while at > 0 and not starts_earlier(ascending[at - 1].low, interval.low, budget):
                at -= 1
            ascending.insert(at, interval)
    return ascending


def starts_earlier(low: IntervalEnd, other: IntervalEnd, budget: MathBudget) -> bool:
    position = compare_ends(low, other, budget)
    return position < 0 or (position == 0 and low.closed)


def ends_leave_gap(high: IntervalEnd, low: IntervalEnd, budget: MathBudget) -> bool:
    position = compare_ends(high, low, budget)
    return position < 0 or (position == 0 and not high.closed and not low.closed)


def region_complement(region: MathRegion) -> MathRegion:
    def flip(end: IntervalEnd) -> IntervalEnd:
        return interval_end(end.at, not end.closed)

    lows = [BOTTOM_END, *(flip(high) for _, high in region.intervals)]
    highs = [*(flip(low) for low, _ in region.intervals), TOP_END]
    gaps = map(RealInterval, lows, highs)
    return MathRegion(
        [gap for gap in gaps if infinite_sign(gap.low) < 1 and infinite_sign(gap.high) > -1]
    )


def region_intersection(regions: Iterable[MathRegion], budget: MathBudget) -> MathRegion:
    return region_complement(region_union(map(region_complement, regions), budget))


def infinite_sign(end: IntervalEnd) -> int:
    return end.at.sign if isinstance(end.at, MathInfinity) else 0


def compare_ends(a: IntervalEnd, b: IntervalEnd, budget: MathBudget) -> int:
    """Compares two endpoints.

    Endpoints with variables are ordered by their values at the first sample point.
    """
    if isinstance(a.at, MathInfinity) or isinstance(b.at, MathInfinity):
        return infinite_sign(a) - infinite_sign(b)
    x, y = a.at.samples[0], b.at.samples[0]
    if x is None or y is None:
        raise NoMathValue
    budget.spend(x.arithmetic_cost() + y.arithmetic_cost())
    return (x - y).sign()
