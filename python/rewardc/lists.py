"""Reductions over the items of a list."""

from __future__ import annotations

from .arrays import Array
from .batches import Batch
from .folds import Elements
from .reductions import Reducer
from .values import Operand, Value, read_by, value_of


class ItemOf(Value):
    """Each item of a list in turn."""

    def __init__(self, items: Value) -> None:
        super().__init__("text", items)
        self.per_item = True


class OverList(Value):
    """The items of all lists stand in one column, as if they were a level of their own."""

    def __init__(
        self, reducer: Reducer, x: Operand, items: Value, *, where: Operand = True
    ) -> None:
        self.reducer = reducer
        self.x, self.where = value_of(x), value_of(where)
        self.inside = read_by([self.x, self.where], lambda value: not value.per_item)
        outside = [value for value in self.inside if not value.per_item]
        super().__init__(reducer.kind or self.x.kind, items, *outside)

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        arrays = batch.arrays
        lists = batch.decode("list", columns[0])
        items = batch.encode("text", [item for items in lists for item in items])
        runs = arrays.runs(arrays.offsets([len(items) for items in lists]), len(items))
        known = {
            value: column[runs.owners] for value, column in zip(self.operands, columns, strict=True)
        }
        for value in self.inside:
            if isinstance(value, ItemOf):
                known[value] = items
            elif value.per_item:
                known[value] = value.compute(batch, [known[read] for read in value.operands])
        return self.reducer.apply(Elements(arrays, known[self.x], known[self.where] == 1, runs))
