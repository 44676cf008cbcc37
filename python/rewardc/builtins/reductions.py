"""The reductions over a level, as in `mean_of(x, per=GROUP, where=kept, by=key)`."""

from __future__ import annotations

from collections.abc import Callable

from ..columns.arrays import Array
from ..columns.batches import Batch
from ..columns.folds import (
    SegmentedColumn,
    segment_all,
    segment_first,
    segment_last,
    segment_max,
    segment_mean,
    segment_median,
    segment_min,
    segment_ranks,
    segment_std,
    segment_sum,
)
from ..columns.levels import Level
from ..graph.values import Operand, Value, as_value


class Reducer:
    """A reduction built-in, such as `mean_of`. Calling it makes a node."""

    def __init__(
        self, statistic: Callable[[SegmentedColumn], Array], kind: str | None = None
    ) -> None:
        """Without a `kind`, the result has the type of the elements."""
        self.statistic = statistic
        self.kind = kind

    def __call__(
        self, x: Operand, *, per: Level, where: Operand = True, by: Operand | None = None
    ) -> Value:
        if by is None:
            return Reduction(self, per, x, where, level=per)
        return Partition(self, per, x, where, by)

    def apply(self, elements: SegmentedColumn) -> Array:
        """
        `+ 0.0` turns -0 into 0, since the sign of a zero would depend on the order of evaluation.
        """
        return self.statistic(elements) + 0.0


class Reduction(Value):
    """Gives one result for each unit of the level `per`."""

    def __init__(
        self, reducer: Reducer, per: Level, *operands: Operand, level: Level | None = None
    ) -> None:
        super().__init__(reducer.kind or as_value(operands[0]).kind, *operands, level=level)
        self.reducer = reducer
        self.per = self.scope = per

    def elements(self, batch: Batch, columns: list[Array]) -> SegmentedColumn:
        kept = (columns[1] == 1) & batch.shape.unpadded(self.operand_level)
        return SegmentedColumn(
            batch.arrays, columns[0], kept, batch.shape.segments(self.per, self.operand_level)
        )

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return self.reducer.apply(self.elements(batch, columns))


class Partition(Reduction):
    """
    A reduction with `by`: each element gets the result over its unit's elements of the same key.
    """

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        by_key, new_positions = self.elements(batch, columns).split(columns[2])
        return self.reducer.apply(by_key)[by_key.segments.segment_ids[new_positions]]


class Ranking(Reduction):
    """Gives each element its rank among its unit's elements of the same key."""

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        by_key, new_positions = self.elements(batch, columns).split(columns[2])
        return self.reducer.apply(by_key)[new_positions]


sum_of = Reducer(segment_sum, "number")
count_of = Reducer(segment_sum, "number")
mean_of = Reducer(segment_mean, "number")
std_of = Reducer(segment_std, "number")
median_of = Reducer(segment_median, "number")
min_of = Reducer(segment_min, "number")
max_of = Reducer(segment_max, "number")
any_of = Reducer(segment_max, "bool")
all_of = Reducer(segment_all, "bool")
first_of = Reducer(segment_first)
last_of = Reducer(segment_last)


def rank_of(x: Operand, *, per: Level, where: Operand = True, by: Operand = 0) -> Value:
    return Ranking(Reducer(segment_ranks, "number"), per, x, where, by)
