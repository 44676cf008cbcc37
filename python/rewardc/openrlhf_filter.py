"""
The `scores` for OpenRLHF's dynamic filter, which keeps a group if their mean lies in (0, 1).

One outcome, the worst, scores 0, and one, the best, scores 1. Any other scores strictly between. So
the filter drops a group only if all of its replies are the worst, or all are the best.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .batches import Settings
from .elementwise import LibraryCall, Repeated
from .settings import fixed_value
from .sources import UNBOUNDED, Input, Interval, Param, Primitive
from .values import Constant, Elementwise, Value, read_by

# OpenRLHF stores scores as float32, which must not round one to 0 or 1.
FILTER_MARGIN = 1e-6
# Over a box of operands, each of these is least and greatest at a corner.
CORNER_FUNCTIONS = (operator.add, operator.sub, operator.mul, operator.neg)


def filter_score(outcome: float, extremes: Interval) -> float:
    worst, best = extremes
    if outcome in extremes:
        return float(outcome != worst)
    return min(max((outcome - worst) / (best - worst), FILTER_MARGIN), 1 - FILTER_MARGIN)


def extremes_of(root: Value, settings: Settings) -> Interval:
    """The worst and the best outcome. Where no bound is known, they are OpenRLHF's 0 and 1."""
    bounds: dict[Value, Interval] = {}
    for value in read_by([root]):
        operands = [bounds[operand] for operand in value.operands]
        bounds[value] = bounds_from(value, operands, settings)
    low, high = bounds[root]
    worst = low if math.isfinite(low) else min(0, high - 1)
    return worst, high if worst < high < math.inf else max(1, worst + 1)


def bounds_from(value: Value, operands: list[Interval], settings: Settings) -> Interval:
    """Interval arithmetic, at the params that are set."""
    if isinstance(value, Constant | Param) and value.kind != "text":
        fixed = fixed_value(value, settings)
        return fixed, fixed
    if value.kind == "bool":
        return 0, 1
    if isinstance(value, Input | Primitive):
        return value.within
    if isinstance(value, Repeated):
        return operands[0]
    if isinstance(value, LibraryCall) and len(operands) > 1:  # `min`, `max` and `if`
        return bounds_at_corners(partial(value.function, np), operands)
    if isinstance(value, Elementwise) and value.function in CORNER_FUNCTIONS:
        return bounds_at_corners(value.function, operands)
    return UNBOUNDED


def bounds_at_corners(function: Callable[..., Any], operands: list[Interval]) -> Interval:
    corners = [float(function(*corner)) for corner in itertools.product(*operands)]
    return UNBOUNDED if any(map(math.isnan, corners)) else (min(corners), max(corners))
