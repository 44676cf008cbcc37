"""Reductions over the elements of a unit, as in `mean_of(x, per=GROUP, where=kept, by=key)`."""

from __future__ import annotations

from collections.abc import Callable

from .arrays import Array
from .batches import Batch
from .folds import (
    Elements,
    all_each,
    first_each,
    last_each,
    max_each,
    mean_each,
    median_each,
    min_each,
    rank_all,
    std_each,
    sum_each,
)
from .levels import Level
from .values import Operand, Value, value_of


class Reducer:
    def __init__(self, statistic: Callable[[Elements], Array], kind: str | None = None) -> None:
        """Without a `kind`, the result has that of the elements."""
        self.statistic = statistic
        self.kind = kind

    def __call__(
        self, x: Operand, *, per: Level, where: Operand = True, by: Operand | None = None
    ) -> Value:
        if by is None:
            return Reduction(self, per, x, where, level=per)
        return Partition(self, per, x, where, by)

    def apply(self, elements: Elements) -> Array:
        """No result is -0, whose sign would depend on the order of the work."""
        return self.statistic(elements) + 0.0


class Reduction(Value):
    def __init__(
        self, reducer: Reducer, per: Level, *operands: Operand, level: Level | None = None
    ) -> None:
        super().__init__(reducer.kind or value_of(operands[0]).kind, *operands, level=level)
        self.reducer = reducer
        self.per = self.across = per

    def elements(self, batch: Batch, columns: list[Array]) -> Elements:
        kept = (columns[1] == 1) & batch.shape.live(self.reads)
        return Elements(batch.arrays, columns[0], kept, batch.shape.runs(self.per, self.reads))

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return self.reducer.apply(self.elements(batch, columns))


class Partition(Reduction):
    """Each element gets the result of those in its unit that have its key."""

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        parts, moved = self.elements(batch, columns).split(columns[2])
        return self.reducer.apply(parts)[parts.runs.owners[moved]]


class Ranking(Reduction):
    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        parts, moved = self.elements(batch, columns).split(columns[2])
        return self.reducer.apply(parts)[moved]


sum_of = Reducer(sum_each, "number")
count_of = Reducer(sum_each, "number")
mean_of = Reducer(mean_each, "number")
std_of = Reducer(std_each, "number")
median_of = Reducer(median_each, "number")
min_of = Reducer(min_each, "number")
max_of = Reducer(max_each, "number")
any_of = Reducer(max_each, "bool")
all_of = Reducer(all_each, "bool")
first_of = Reducer(first_each)
last_of = Reducer(last_each)


def rank_of(x: Operand, *, per: Level, where: Operand = True, by: Operand = 0) -> Value:
    return Ranking(Reducer(rank_all, "number"), per, x, where, by)
