"""The nodes of a recipe's graph. Operators on them only build the graph, and compute nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TypeAlias

from ..columns.arrays import Array
from ..columns.batches import Batch
from ..columns.levels import BATCH, Level

Operand: TypeAlias = "Value | float | bool | str"


class Value:
    """
    A node of the graph. `kind` is the name of its type, such as "number" or "text".

    `&`, `|` and `~` stand for `and`, `or` and `not`. `==` keeps Python's meaning, so that nodes can
    be keys of dicts, and `equal` compares their values.
    """

    # The level within which the node combines elements, or None for an elementwise node.
    scope: Level | None = None
    optional = False

    def __init__(self, kind: str, *operands: Operand, level: Level | None = None) -> None:
        self.kind = kind
        self.operands = [as_value(operand) for operand in operands]
        finest = max((operand.level for operand in self.operands), default=BATCH)
        self.level = finest if level is None else level
        # The operands are broadcast to this level before `compute` is called.
        self.operand_level = max(finest, self.level)
        self.depth: int = 1 + max((operand.depth for operand in self.operands), default=0)
        # Whether the node reads a list's item, and so has a column only inside `OverList`.
        self.per_item: bool = any(operand.per_item for operand in self.operands)

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        """Computes the node's column from the columns of its operands."""
        raise NotImplementedError("The rollouts supply this column.")

    def __add__(self, other: Operand) -> Value:
        return Elementwise("number", operator.add, self, other)

    def __radd__(self, other: Operand) -> Value:
        return as_value(other) + self

    def __sub__(self, other: Operand) -> Value:
        return Elementwise("number", operator.sub, self, other)

    def __rsub__(self, other: Operand) -> Value:
        return as_value(other) - self

    def __mul__(self, other: Operand) -> Value:
        return Elementwise("number", operator.mul, self, other)

    def __rmul__(self, other: Operand) -> Value:
        return as_value(other) * self

    def __truediv__(self, other: Operand) -> Value:
        return Elementwise("number", operator.truediv, self, other)

    def __rtruediv__(self, other: Operand) -> Value:
        return as_value(other) / self

    def __pow__(self, other: Operand) -> Value:
        return Elementwise("number", elementwise_power, self, other)

    def __rpow__(self, other: Operand) -> Value:
        return as_value(other) ** self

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
        return ~(~self & ~as_value(other))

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
    """Applies a function to the columns of its operands, element by element."""

    def __init__(self, kind: str, function: Callable[..., Array], *operands: Operand) -> None:
        super().__init__(kind, *operands)
        self.function = function

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return batch.arrays.numbers(self.function(*columns))


def elementwise_power(base: Array, exponent: Array) -> Array:
    """
    `+ 0.0` copies a broadcast exponent. For a scalar one NumPy may take a root, unlike C's `pow`.
    """
    return base ** (exponent + 0.0)


def as_value(operand: Operand) -> Value:
    return operand if isinstance(operand, Value) else Constant(operand)


def reachable_values(
    roots: Iterable[Value], is_leaf: Callable[[Value], bool] | None = None
) -> list[Value]:
    """Returns the roots and their dependencies in topological order, without going past a leaf."""
    values = list(dict.fromkeys(roots))
    seen = set(values)
    for value in values:
        for operand in () if is_leaf and is_leaf(value) else value.operands:
            if operand not in seen:
                seen.add(operand)
                values.append(operand)
    return sorted(values, key=operator.attrgetter("depth"))


class Broadcast(Value):
    """Passes its operand's column on unchanged, apart from broadcasting it to the node's level."""

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return columns[0]
