"""A recipe is a graph of values. Writing one down computes nothing: scoring does, by columns."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TypeAlias

from .arrays import Array
from .batches import Batch
from .levels import BATCH, Level

Operand: TypeAlias = "Value | float | bool | str"


class Value:
    """`&`, `|` and `~` are `and`, `or` and `not`. `==` is left to Python: see `equal`."""

    # The unit whose elements it combines, if it is not computed element by element.
    across: Level | None = None
    optional = False

    def __init__(self, kind: str, *operands: Operand, level: Level | None = None) -> None:
        self.kind = kind
        self.operands = [value_of(operand) for operand in operands]
        finest = max((operand.level for operand in self.operands), default=BATCH)
        self.level = finest if level is None else level
        # The level to which its operands are repeated.
        self.reads = max(finest, self.level)
        self.depth: int = 1 + max((operand.depth for operand in self.operands), default=0)
        # Whether it reads an item of a list, and so has a column only inside `OverList`.
        self.per_item: bool = any(operand.per_item for operand in self.operands)

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        raise NotImplementedError("The rollouts supply this column.")

    def __add__(self, other: Operand) -> Value:
        return Elementwise("number", operator.add, self, other)

    def __radd__(self, other: Operand) -> Value:
        return value_of(other) + self

    def __sub__(self, other: Operand) -> Value:
        return Elementwise("number", operator.sub, self, other)

    def __rsub__(self, other: Operand) -> Value:
        return value_of(other) - self

    def __mul__(self, other: Operand) -> Value:
        return Elementwise("number", operator.mul, self, other)

    def __rmul__(self, other: Operand) -> Value:
        return value_of(other) * self

    def __truediv__(self, other: Operand) -> Value:
        return Elementwise("number", operator.truediv, self, other)

    def __rtruediv__(self, other: Operand) -> Value:
        return value_of(other) / self

    def __pow__(self, other: Operand) -> Value:
        return Elementwise("number", raised, self, other)

    def __rpow__(self, other: Operand) -> Value:
        return value_of(other) ** self

    def __neg__(self) -> Value:
        return Elementwise("number", operator.neg, self)

    def __abs__(self) -> Value:
        return Elementwise("number", operator.abs, self)

    def __lt__(self, other: Operand) -> Value:
        return Elementwise("bool", operator.lt, self, other)

    def __le__(self, other: Operand) -> Value:
        return Elementwise("bool", operator.le, self, other)

    def __gt__(self, other: Operand) -> Value:
        return Elementwise("bool", operator.gt, self, other)

    def __ge__(self, other: Operand) -> Value:
        return Elementwise("bool", operator.ge, self, other)

    def __and__(self, other: Operand) -> Value:
        return Elementwise("bool", operator.mul, self, other)

    def __or__(self, other: Operand) -> Value:
        return ~(~self & ~value_of(other))

    def __invert__(self) -> Value:
        return Elementwise("bool", operator.eq, self, 0)


class Constant(Value):
    def __init__(self, literal: float | bool | str) -> None:
        super().__init__({str: "text", bool: "bool"}.get(type(literal), "number"))
        self.literal = literal

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        if isinstance(self.literal, str):
            return batch.encode("text", [self.literal])
        return batch.arrays.full(1, float(self.literal))


class Elementwise(Value):
    def __init__(self, kind: str, function: Callable[..., Array], *operands: Operand) -> None:
        super().__init__(kind, *operands)
        self.function = function

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return batch.arrays.numbers(self.function(*columns))


def raised(base: Array, exponent: Array) -> Array:
    """Where the exponent is one repeated number, NumPy may take a root, unlike C's `pow`."""
    return base ** (exponent + 0.0)


def value_of(operand: Operand) -> Value:
    return operand if isinstance(operand, Value) else Constant(operand)


def read_by(roots: Iterable[Value], is_leaf: Callable[[Value], bool] | None = None) -> list[Value]:
    """The roots and all that they read, operands first. The walk does not go past a leaf."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for value in found:
        for operand in () if is_leaf and is_leaf(value) else value.operands:
            if operand not in seen:
                seen.add(operand)
                found.append(operand)
    return sorted(found, key=operator.attrgetter("depth"))
