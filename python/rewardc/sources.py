"""The values that come from the rollouts and from the settings."""

from __future__ import annotations

import math
from typing import TypeAlias

from .arrays import Array
from .batches import Batch
from .elementwise import Repeated
from .errors import refuse
from .levels import BATCH, Level
from .values import Operand, Value, value_of

Interval: TypeAlias = tuple[float, float]

INF = math.inf
UNBOUNDED = (-INF, INF)
SUMMARY_RANGES = {"entropy": (0, INF), "top1": (0, 1), "top2": (0, 1), "choices": (1, INF)}


class Input(Value):
    """A field of the rollouts. A kind that ends in `?` may be missing."""

    def __init__(
        self, name: str, level: Level, kind: str, within: Interval = UNBOUNDED, *, at: str
    ) -> None:
        super().__init__(kind.rstrip("?"), level=level)
        self.name = name
        self.optional = kind.endswith("?")
        self.within = within
        self.at = at


class Summary(Value):
    """One of the four numbers that a recipe can know of a row of logits."""

    def __init__(self, logits: Input, part: str) -> None:
        super().__init__("number", level=logits.level)
        self.logits = logits
        self.optional = logits.optional
        self.part = part


class TokenCount(Value):
    """As the rollouts report it, for each episode or step."""

    def __init__(self, level: Level) -> None:
        super().__init__("number", level=level)


class Primitive(Repeated):
    """A value that the rollouts may also set directly, with `$given`."""

    def __init__(self, name: str, x: Operand, within: Interval = UNBOUNDED, *, at: str) -> None:
        super().__init__(value_of(x).kind, x)
        self.name = name
        self.within = within
        self.at = at


class Param(Value):
    def __init__(self, name: str, usual: float, within: Interval = UNBOUNDED, *, at: str) -> None:
        super().__init__("number")
        self.name = name
        self.usual = usual
        self.within = within
        self.at = at

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        return batch.arrays.full(1, batch.settings.params[self.name])


class TrainStep(Value):
    def __init__(self, *, at: str) -> None:
        super().__init__("number")
        self.at = at

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        if batch.settings.step is None:
            place = batch.shape.place(BATCH, 0)
            refuse(
                f"{place}: the recipe reads `train.step`, and no training step is given",
                at=self.at,
                hint="pass `step=N`, which is what `--step` is to `rewardc score`",
            )
        return batch.arrays.full(1, batch.settings.step)


class IndexOf(Value):
    """An element's place in its unit, from 0."""

    def __init__(self, level: Level, *, within: Level) -> None:
        super().__init__("number", level=level)
        self.within = self.across = within

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        owners, bounds = batch.shape.runs(self.within, self.level)
        return batch.arrays.numbers(batch.arrays.arange(len(owners)) - bounds[owners])


class NumberOf(Value):
    """How many elements a unit has."""

    def __init__(self, of: Level, *, per: Level) -> None:
        super().__init__("number", level=per)
        self.reads = of
        self.across = per

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        bounds = batch.shape.bounds(self.level, self.reads)
        return batch.arrays.numbers(bounds[1:] - bounds[:-1])
