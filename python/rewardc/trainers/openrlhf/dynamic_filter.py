"""
Computes `scores` for OpenRLHF's dynamic filter, which keeps a group if their mean is in (0, 1).

The worst outcome scores 0, the best scores 1, and any other scores strictly between. So the filter
drops a group only if all of its replies have the worst outcome, or all have the best.
"""

from __future__ import annotations

import math

from ...columns.batches import Settings
from ...graph.values import Value, reachable_values
from ...intervals import Interval
from .bounds import bounds_from

# OpenRLHF stores scores as float32, which must not round one to 0 or 1.
FILTER_MARGIN = 1e-6


def filter_score(outcome: float, outcome_bounds: Interval) -> float:
    worst, best = outcome_bounds
    if outcome in outcome_bounds:
        return float(outcome != worst)
    return min(max((outcome - worst) / (best - worst), FILTER_MARGIN), 1 - FILTER_MARGIN)


def outcome_range(root: Value, settings: Settings) -> Interval:
    """
    Returns the worst and the best outcome. OpenRLHF's 0 and 1 replace a bound that is unknown.
    """
    bounds: dict[Value, Interval] = {}
    for value in reachable_values([root]):
        operands = [bounds[operand] for operand in value.operands]
        bounds[value] = bounds_from(value, operands, settings)
    low, high = bounds[root]
    worst = low if math.isfinite(low) else min(0, high - 1)
    return worst, high if worst < high < math.inf else max(1, worst + 1)
