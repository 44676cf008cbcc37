"""The node that applies a built-in on texts or lists, which always runs on the CPU."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..columns.arrays import Array
from ..columns.batches import Batch
from ..graph.values import Operand, Value


class Apply(Value):
    """Calls a Python function once for each distinct tuple of arguments."""

    def __init__(self, kind: str, function: Callable[..., Any], *operands: Operand) -> None:
        super().__init__(kind, *operands)
        self.function = function

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        cells = map(batch.decode, [operand.kind for operand in self.operands], columns)
        calls = list(zip(*cells, strict=True))
        results = {arguments: self.function(*arguments) for arguments in set(calls)}
        return batch.encode(self.kind, [results[arguments] for arguments in calls])
