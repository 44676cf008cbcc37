"""Values that look along the steps or tokens of an episode."""

from __future__ import annotations

from .arrays import Array
from .batches import Batch
from .levels import EPISODE
from .values import Operand, Value


class Along(Value):
    """It reads in one direction: 1 for what came before, and -1 for what follows."""

    across = EPISODE

    def __init__(self, kind: str, direction: int, x: Value, other: Operand) -> None:
        super().__init__(kind, x, other)
        self.direction = direction

    def owners(self, batch: Batch) -> Array:
        """Padding belongs to no episode."""
        owners = batch.shape.runs(EPISODE, self.level).owners
        return batch.arrays.xp.where(batch.shape.live(self.level), owners, -1)


class Scan(Along):
    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        def turned(column: Array) -> Array:
            return column if self.direction > 0 else batch.arrays.xp.flip(column, (0,))

        values, rates, owners = map(turned, [*columns, self.owners(batch)])
        return turned(batch.arrays.scan(values, rates, owners, batch.shape.longest[self.level]))


class Neighbour(Along):
    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        xp, owners = batch.arrays.xp, self.owners(batch)
        places = batch.arrays.arange(len(owners))
        others = xp.clip(places - self.direction, 0, len(owners) - 1)
        is_there = (others != places) & (owners[others] == owners)
        return xp.where(is_there, columns[0][others], columns[1])


def discounted(x: Value, rate: Operand) -> Value:
    return Scan("number", -1, x, rate)


def running_sum(x: Value) -> Value:
    return Scan("number", 1, x, 1)


def previous_of(x: Value, fallback: Operand) -> Value:
    return Neighbour(x.kind, 1, x, fallback)


def next_of(x: Value, fallback: Operand) -> Value:
    return Neighbour(x.kind, -1, x, fallback)
