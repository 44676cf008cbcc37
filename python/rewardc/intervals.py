"""Closed intervals, which state the declared range of a number."""

from __future__ import annotations

import math
from typing import TypeAlias

from .wording import format_number

Interval: TypeAlias = tuple[float, float]
INF = math.inf
UNBOUNDED = (-INF, INF)


def show_interval(within: Interval) -> str:
    return f"[{', '.join(format_number(end) for end in within)}]".replace("Infinity", "inf")
