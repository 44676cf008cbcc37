"""Computes the columns of a batch, and refuses one that is unsound."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple, NoReturn

import numpy as np

from .arrays import Array
from .batches import Batch
from .errors import refuse, spell_number
from .levels import Level
from .recipes import Condition, Output, Recipe
from .values import Value, read_by


class Check(NamedTuple):
    level: Level
    # For each element, whether something is wrong with it.
    faults: Array
    # It is given the place and the index of the first.
    refuse: Callable[[str, int], object]


def compute_columns(
    batch: Batch, roots: list[Value], supplied: Mapping[Value, Array]
) -> dict[Value, Array]:
    """Any other column than the roots' is dropped after its last reader."""
    columns, kept = dict(supplied), set(roots)
    pending = [value for value in read_by(roots, supplied.__contains__) if value not in supplied]
    last_readers = {operand: value for value in pending for operand in value.operands}
    with np.errstate(all="ignore"):
        for value in pending:
            operands = [
                batch.shape.spread(columns[operand], operand.level, value.reads)
                for operand in value.operands
            ]
            columns[value] = value.compute(batch, operands)
            for operand in value.operands:
                if last_readers[operand] is value and operand not in kept:
                    columns.pop(operand, None)
    return columns


def score_columns(
    recipe: Recipe, batch: Batch, supplied: Mapping[Value, Array], checks: Iterable[Check] = ()
) -> dict[Value, Array]:
    """The first fault is refused: of `checks`, then of the assumptions, then of the outputs."""
    columns = compute_columns(batch, recipe.roots(), supplied)

    def broken(assumption: Condition, place: str, _: int) -> NoReturn:
        refuse(f"{place}: {assumption.text} does not hold", at=assumption.at)

    def not_finite(title: str, output: Output, place: str, index: int) -> NoReturn:
        value = float(columns[output.value][index])
        hint = "that is too large for float32: rescale it" if math.isfinite(value) else None
        refuse(f"{place}: {title} is {spell_number(value)}", at=output.at, hint=hint)

    checks = list(checks)
    for assumption in recipe.assumptions:
        faults = columns[assumption.value] == 0
        checks.append(Check(assumption.value.level, faults, partial(broken, assumption)))
    for title, output in recipe.outputs().items():
        faults = ~(abs(columns[output.value]) <= batch.arrays.largest_output)
        checks.append(Check(output.value.level, faults, partial(not_finite, title, output)))
    settle(batch, checks)
    return columns


def settle(batch: Batch, checks: list[Check]) -> None:
    """Refuses the first fault. Looking for one waits for the device, once."""
    faults = [check.faults & batch.shape.live(check.level) for check in checks]
    flags = batch.arrays.xp.stack([found.any() for found in faults]).tolist() if faults else []
    if any(flags):
        first = flags.index(True)
        index = faults[first].tolist().index(True)
        checks[first].refuse(batch.shape.place(checks[first].level, index), index)
