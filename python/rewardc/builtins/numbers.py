"""The elementwise built-ins: functions of numbers, comparisons and conditionals."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from ..columns.arrays import Array
from ..columns.batches import Batch
from ..columns.levels import Level
from ..graph.values import Broadcast, Elementwise, Operand, Value, as_value


class LibraryCall(Elementwise):
    """An elementwise node whose function takes the array module as its first argument."""

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return super().compute(batch, [batch.arrays.xp, *columns])


def each(level: Level, x: Operand) -> Value:
    """Broadcasts a value to a finer level."""
    return Broadcast(as_value(x).kind, x, level=level)


def number(x: Operand) -> Value:
    """Converts a bool to 0 or 1."""
    return Broadcast("number", x)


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
    """Propagates NaN. Of 0 and -0, it returns the first operand."""
    return LibraryCall("number", lambda xp, a, b: xp.where((b < a) | xp.isnan(b), b, a), a, b)


def maximum(a: Operand, b: Operand) -> Value:
    """Propagates NaN. Of 0 and -0, it returns the first operand."""
    return LibraryCall("number", lambda xp, a, b: xp.where((b > a) | xp.isnan(b), b, a), a, b)


def if_else(condition: Operand, then: Operand, otherwise: Operand) -> Value:
    kind = as_value(then).kind
    return LibraryCall(kind, lambda xp, c, a, b: xp.where(c == 1, a, b), condition, then, otherwise)


def present(x: Operand) -> Value:
    return LibraryCall("bool", lambda xp, x: ~xp.isnan(x), x)


def default(x: Operand, fallback: Operand) -> Value:
    return if_else(present(x), x, fallback)
