"""What the operations of a recipe can reach while one batch is scored."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from .arrays import Array
from .shapes import Shape

Graders: TypeAlias = Mapping[str, Callable[..., Any]]
# One element of a value, or None where it is missing.
Cell: TypeAlias = float | str | tuple[str, ...] | None


class Settings(NamedTuple):
    params: Mapping[str, float]
    step: int | None
    graders: Graders
    concurrency: int
    grader_timeout: float


class Tally:
    """What became of one graded input."""

    def __init__(self) -> None:
        self.elements = self.missing = self.calls = 0
        self.failures: list[str] = []


class Batch:
    """Every column holds numbers: a text or a list is its place in a table, and 0 when empty."""

    def __init__(self, shape: Shape, settings: Settings, tallies: dict[str, Tally]) -> None:
        self.shape = shape
        self.arrays = shape.arrays
        self.settings = settings
        self.tallies = tallies
        self.table: dict[Cell, int] = {"": 0}

    def encode(self, kind: str, cells: Iterable[Cell]) -> Array:
        if kind not in ("text", "list"):
            return self.arrays.numbers([math.nan if cell is None else cell for cell in cells])
        table = self.table
        return self.arrays.numbers(
            [
                math.nan if cell is None else table.setdefault(cell or "", len(table))
                for cell in cells
            ]
        )

    def decode(self, kind: str, column: Array) -> list[Any]:
        numbers = column.tolist()
        if kind in ("text", "list"):
            cells = [() if kind == "list" else "", *list(self.table)[1:]]
            return [cells[int(number)] for number in numbers]
        return [number == 1 for number in numbers] if kind == "bool" else numbers
