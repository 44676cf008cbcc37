"""The nodes that depend only on the shape of the batch: indexes and sizes."""

from __future__ import annotations

from ..columns.arrays import Array
from ..columns.batches import Batch
from ..columns.levels import Level
from .values import Value


class IndexOf(Value):
    """An element's zero-based index within its unit, such as a step's within its episode."""

    def __init__(self, level: Level, *, within: Level) -> None:
        super().__init__("number", level=level)
        self.within = self.scope = within

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        segment_ids, bounds = batch.shape.segments(self.within, self.level)
        return batch.arrays.numbers(batch.arrays.arange(len(segment_ids)) - bounds[segment_ids])


class NumberOf(Value):
    """The number of elements in each unit, such as the steps of an episode."""

    def __init__(self, of: Level, *, per: Level) -> None:
        super().__init__("number", level=per)
        self.operand_level = of
        self.scope = per

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        bounds = batch.shape.bounds(self.level, self.operand_level)
        return batch.arrays.numbers(bounds[1:] - bounds[:-1])
