"""What a recipe computes from one element of each operand."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from .arrays import Array
from .batches import Batch
from .levels import Level
from .values import Elementwise, Operand, Value, value_of


class LibraryCall(Elementwise):
    """Its function is given NumPy or torch first."""

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return super().compute(batch, [batch.arrays.xp, *columns])


class Repeated(Value):
    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return columns[0]


def each(level: Level, x: Operand) -> Value:
    """The same values at a finer level."""
    return Repeated(value_of(x).kind, x, level=level)


def number(x: Operand) -> Value:
    """A bool as 0 or 1."""
    return Repeated("number", x)


def library_function(name: str) -> Callable[[Operand], Value]:
    def apply(xp: Any, x: Array) -> Array:
        return getattr(xp, name)(x)

    return lambda x: LibraryCall("number", apply, x)


exp = library_function("exp")
log = library_function("log")
sqrt = library_function("sqrt")
tanh = library_function("tanh")
floor = library_function("floor")
ceil = library_function("ceil")
sin = library_function("sin")
cos = library_function("cos")


def equal(a: Operand, b: Operand) -> Value:
    return Elementwise("bool", operator.eq, a, b)


def unequal(a: Operand, b: Operand) -> Value:
    return Elementwise("bool", operator.ne, a, b)


def minimum(a: Operand, b: Operand) -> Value:
    """NaN passes through, and of two zeros the first is kept."""
    return LibraryCall("number", lambda xp, a, b: xp.where((b < a) | xp.isnan(b), b, a), a, b)


def maximum(a: Operand, b: Operand) -> Value:
    """NaN passes through, and of two zeros the first is kept."""
    return LibraryCall("number", lambda xp, a, b: xp.where((b > a) | xp.isnan(b), b, a), a, b)


def if_else(condition: Operand, then: Operand, otherwise: Operand) -> Value:
    kind = value_of(then).kind
    return LibraryCall(kind, lambda xp, c, a, b: xp.where(c == 1, a, b), condition, then, otherwise)


def present(x: Operand) -> Value:
    return LibraryCall("bool", lambda xp, x: ~xp.isnan(x), x)


def default(x: Operand, fallback: Operand) -> Value:
    return if_else(present(x), x, fallback)
