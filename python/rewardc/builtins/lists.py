"""Reductions over the items of a list."""

from __future__ import annotations

from ..columns.arrays import Array
from ..columns.batches import Batch
from ..columns.folds import SegmentedColumn
from ..graph.values import Operand, Value, as_value, reachable_values
from .reductions import Reducer


class ItemOf(Value):
    """The loop variable of a reduction over a list."""

    def __init__(self, items: Value) -> None:
        super().__init__("text", items)
        self.per_item = True


class OverList(Value):
    """Flattens the items of all lists into one column, and reduces it with one segment per list."""

    def __init__(
        self, reducer: Reducer, x: Operand, items: Value, *, where: Operand = True
    ) -> None:
        self.reducer = reducer
        self.x, self.where = as_value(x), as_value(where)
        self.body = reachable_values([self.x, self.where], lambda value: not value.per_item)
        captured = [value for value in self.body if not value.per_item]
        super().__init__(reducer.kind or self.x.kind, items, *captured)

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        arrays = batch.arrays
        lists = batch.decode("list", columns[0])
        items = batch.encode("text", [item for items in lists for item in items])
        segments = arrays.segments(arrays.offsets([len(items) for items in lists]), len(items))
        item_columns = {
            value: column[segments.segment_ids]
            for value, column in zip(self.operands, columns, strict=True)
        }
        for value in self.body:
            if isinstance(value, ItemOf):
                item_columns[value] = items
            elif value.per_item:
                item_columns[value] = value.compute(
                    batch, [item_columns[operand] for operand in value.operands]
                )
        return self.reducer.apply(
            SegmentedColumn(arrays, item_columns[self.x], item_columns[self.where] == 1, segments)
        )
