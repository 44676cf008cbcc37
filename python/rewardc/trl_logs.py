"""Hands each term and metric to TRL's own logs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .demands import demands_of
from .episodes import Row
from .recipe import RECIPE


def log_to_trl(
    rows: Sequence[Row],
    missing: Mapping[str, float],
    log_metric: Callable[[str, float], object],
    log_extra: Callable[[str, list[Any]], object],
) -> None:
    """The recipe's name comes first, since one trainer may have several."""
    columns = {
        **{f"terms/{name}": [row["terms"][name] for row in rows] for name in RECIPE.terms},
        **{f"metrics/{name}": [row["metrics"][name] for row in rows] for name in RECIPE.metrics},
    }
    if "keep" in RECIPE.declares:
        columns["keep"] = [row["keep"] for row in rows]

    for name, cells in columns.items():
        log_extra(f"{RECIPE.name}/{name}", [mean_for_trl(cell) for cell in cells])
        if numbers_for_trl(cells):
            log_metric(f"{RECIPE.name}/{name}", mean_for_trl(cells))
    for name, share in missing.items():
        log_metric(f"{RECIPE.name}/missing/{name}", share)


def numbers_for_trl(cell: Any) -> list[float]:
    """Of a number, or of lists down to steps or tokens."""
    if not isinstance(cell, list):
        return [float(cell)]
    return [number for item in cell for number in numbers_for_trl(item)]


def mean_for_trl(cell: Any) -> float:
    numbers = numbers_for_trl(cell)
    return sum(numbers) / len(numbers) if numbers else math.nan


def log_trl_inputs(
    texts: Sequence[str | None], step: int | None, log_extra: Callable[[str, list[Any]], object]
) -> None:
    """
    Adds what TRL's table lacks for scoring it again. It holds parsed messages and not their text,
    and the step at which it was written and not that at which they were sampled.
    """
    if any(text is not None for text in texts):
        log_extra(f"{RECIPE.name}/completion", list(texts))
    if "schedule" in demands_of(RECIPE):
        log_extra(f"{RECIPE.name}/train_step", [step] * len(texts))
