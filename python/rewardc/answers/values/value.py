"""The values that an answer can have, such as a quantity, a list, a region or an equation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .evaluate import PointSamples


class MathUnit(NamedTuple):
    """A unit and its divisor.

    Each is a canonical name such as `cm^2`, `%` or `base 5`, or "" if it is absent or unknown.
    """

    of: str
    per: str


class MathQuantity(NamedTuple):
    """A number, or an expression in variables."""

    samples: PointSamples
    spelling: str
    # Whether a percent sign follows. The samples are those of the number before it.
    percent: bool
    unit: MathUnit
    # The words that say what the quantity counts, as in `7 ducks` and `ducks: 7`.
    labels: Sequence[str]
    # The rounding that came with the value, as in `70/9 ≈ 7.78`. Either of the two may match.
    rounded: MathQuantity | None = None


class MathText(NamedTuple):
    """Words, or notation without a value. Text equals only text with the same spelling."""

    spelling: str


class MathInfinity(NamedTuple):
    sign: int


class MathRatio(NamedTuple):
    """`1:2:3`, or a time of day."""

    parts: Sequence[MathQuantity]


class MathTuple(NamedTuple):
    """A point, a vector or an interval: `(1, 2)` is whichever the other side needs."""

    brackets: str
    items: Sequence[MathValue]


class MathMatrix(NamedTuple):
    columns: int
    items: Sequence[MathValue]


# `and` also stands for a comma, `or` also for a sign ±, and `set` for braces.
ListJoiner = Literal["and", "or", "set"]


class MathList(NamedTuple):
    """Two or more answers in any order."""

    joiner: ListJoiner
    items: Sequence[MathValue]


class IntervalEnd(NamedTuple):
    at: MathQuantity | MathInfinity
    closed: bool


class RealInterval(NamedTuple):
    low: IntervalEnd
    high: IntervalEnd


class MathRegion(NamedTuple):
    """A set of real numbers, as intervals that ascend and do not touch."""

    intervals: Sequence[RealInterval]


class MathEquation(NamedTuple):
    """`a = b` or `a ∈ b`. A longer chain keeps only its first and last sides."""

    left: MathValue
    right: MathValue
    # The left side's spelling if it only names the answer, as `x` and `f(2)` do, or "".
    label: str
    # Whether the right side answers a problem that asks for the left, as in `m + n = 7`.
    gives_value: bool


class MathInequality(NamedTuple):
    """`sides[0] signs[0] sides[1] …`, reversed if need be so that every sign is `<`, `≤` or `≠`."""

    sides: Sequence[MathValue]
    signs: list[str]
    # The index of the side that the others bound, as `x` in `0 < x ≤ 1`, or -1.
    subject: int


MathValue = (
    MathQuantity
    | MathText
    | MathInfinity
    | MathRatio
    | MathTuple
    | MathMatrix
    | MathList
    | MathRegion
    | MathEquation
    | MathInequality
)


def has_no_variable(value: MathValue) -> bool:
    """Whether this is a number or an infinity."""
    if isinstance(value, MathQuantity):
        return len(value.samples) == 1
    return isinstance(value, MathInfinity)
