"""The terms and metrics of an episode, as the flat numbers that trainers log."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from .episodes import Row


def logged_numbers(
    row: Row, missing: Mapping[str, float], taken: Collection[str] = ()
) -> dict[str, float]:
    """A name that the trainer has `taken`, or that a term has, gets `terms/` or `metrics/`."""
    logged: dict[str, float] = {}
    for kind in ("terms", "metrics"):
        for name, cell in row[kind].items():
            is_free = name not in taken and name not in logged
            logged[name if is_free else f"{kind}/{name}"] = mean_of_cell(cell)
    return logged | {f"missing/{name}": share for name, share in missing.items()}


def mean_of_cell(cell: Any) -> float:
    """A metric of steps is a list, and one of tokens is a list for each step."""
    if not isinstance(cell, list):
        return float(cell)
    numbers = np.hstack([[], *cell])
    return float(numbers.mean()) if len(numbers) else math.nan
