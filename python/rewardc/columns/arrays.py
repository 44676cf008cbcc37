"""The array operations whose API differs between NumPy and torch, with the NumPy versions."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

# A NumPy array or a torch tensor.
Array: TypeAlias = Any
Fold: TypeAlias = Literal["sum", "min", "max"]

FOLD_IDENTITIES = {"sum": 0.0, "min": math.inf, "max": -math.inf}


class Segments(NamedTuple):
    """A division of a column into contiguous segments, such as the steps of each episode."""

    # The index of each element's segment.
    segment_ids: Array
    # The start offset of each segment, followed by the end offset of the last.
    bounds: Array


class ArrayBackend:
    """The NumPy back end. It adds in order and in float64, like Node's reference back end."""

    max_output = np.finfo(np.float64).max.item()

    @property
    def xp(self) -> Any:
        """The array module, for the functions that NumPy and torch have in common."""
        return np

    def numbers(self, values: Any) -> Array:
        return np.asarray(values, dtype=np.float64)

    def indexes(self, values: Any) -> Array:
        return np.asarray(values, dtype=np.int64)

    def full(self, length: int, value: float) -> Array:
        return np.full(length, value, dtype=np.float64)

    def arange(self, length: int) -> Array:
        return np.arange(length)

    def argsort(self, keys: Array) -> Array:
        """Returns the indexes that sort the keys. The sort is stable, and puts NaN last."""
        return np.argsort(keys, kind="stable")

    def segments(self, bounds: Array, length: int) -> Segments:
        return Segments(np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), bounds)

    def fold(self, kind: Fold, values: Array, segments: Segments) -> Array:
        """Reduces each segment to one number. An empty segment gives the fold's identity."""
        segment_ids, bounds = segments
        if kind == "sum":
            return self.numbers(np.bincount(segment_ids, values, len(bounds) - 1))
        identity = FOLD_IDENTITIES[kind]
        combine = np.minimum if kind == "min" else np.maximum
        results = combine.reduceat(np.append(values, identity), bounds)[:-1]
        return np.where(bounds[1:] > bounds[:-1], results, identity)

    def scan(self, values: Array, rates: Array, segment_ids: Array, max_length: int) -> Array:
        """Computes `y[i] = values[i] + rates[i - 1] * y[i - 1]` within each segment."""
        results = []
        carried, current = 0.0, None
        for value, rate, segment_id in zip(
            values.tolist(), rates.tolist(), segment_ids.tolist(), strict=True
        ):
            results.append(value + (carried if segment_id == current else 0.0))
            carried, current = results[-1] * rate, segment_id
        return self.numbers(results)

    def offsets(self, sizes: Array) -> Array:
        """Returns the bounds of segments of these sizes: 0, and then their running sums."""
        return self.xp.cumsum(self.xp.concatenate([self.arange(1), self.indexes(sizes)]), 0)
