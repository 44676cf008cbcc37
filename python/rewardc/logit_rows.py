"""What the four summaries of a token's distribution mean, for each form that rollouts give."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from .cells import (
    NOT_THERE,
    field_of,
    is_absent,
    is_finite_number,
    missing_value,
    mistyped,
    plain,
    show_interval,
)
from .errors import BadValue, list_names, show
from .sources import SUMMARY_RANGES

# Servers round, so that a certain token's log-probability may lie a little above 0.
LOGPROB_SLACK = 1e-3


def read_logits(raw: Any, optional: bool) -> dict[str, float]:
    """Nothing where they are missing."""
    if is_absent(raw):
        if optional:
            return {}
        raise missing_value(raw)
    if isinstance(raw, list):
        return summarize_row(numbers_in(raw))
    if not isinstance(raw, Mapping):
        mistyped(raw, "an array of logits, or an object")

    logprobs = field_of(raw, "top_logprobs")
    if logprobs is NOT_THERE:
        return {part: read_summary(raw, part) for part in SUMMARY_RANGES}
    if logprobs is not None and not isinstance(logprobs, list):
        raise BadValue(f"has {show(logprobs)} for `top_logprobs`, not an array")
    if logprobs:
        return summarize_top(numbers_in(logprobs))
    if optional:
        return {}
    raise BadValue("has no entry in `top_logprobs`, which means missing")


def numbers_in(items: list[Any]) -> np.ndarray:
    for item in () if set(map(type, items)) == {float} else map(plain, items):
        if not (isinstance(item, float) or is_finite_number(item)):
            raise BadValue(f"holds {show(item)}, not a number")
    return np.array(items, dtype=np.float64)


def summarize_row(logits: np.ndarray) -> dict[str, float]:
    top = logits.max(initial=-math.inf)
    if not math.isfinite(top):
        raise BadValue("needs a finite logit, and none that is NaN or +inf")
    gaps = logits - top
    weights = np.exp(gaps)
    total = float(weights.sum())
    moment = float((weights * np.where(weights > 0, gaps, 0)).sum())
    second = float(np.partition(weights, -2)[-2]) if len(logits) > 1 else 0
    entropy = math.log(total) - moment / total
    return {"entropy": entropy, "top1": 1 / total, "top2": second / total, "choices": len(logits)}


def summarize_top(logprobs: np.ndarray) -> dict[str, float]:
    """The probability that the top k leave over counts as one more entry."""
    for logprob in logprobs.tolist():
        if not logprob <= LOGPROB_SLACK:
            raise BadValue(f"holds {show(logprob)}, which is no log-probability")
    shares = np.minimum(np.exp(logprobs), 1).tolist()
    entropy = -sum(share * math.log(share) for share in [*shares, 1 - sum(shares)] if share > 0)
    top1, top2, *_ = sorted([*shares, 0], reverse=True)
    return {"entropy": entropy + 0.0, "top1": top1, "top2": top2, "choices": len(shares) + 1}


def read_summary(raw: Mapping[str, Any], part: str) -> float:
    value, (low, high) = field_of(raw, part), SUMMARY_RANGES[part]
    if is_absent(value):
        raise BadValue(f"needs `top_logprobs`, or all of {list_names(SUMMARY_RANGES)}")
    if not (is_finite_number(value) and low <= value <= high):
        raise BadValue(f"has {show(value)} for {part}, outside {show_interval((low, high))}")
    return value
