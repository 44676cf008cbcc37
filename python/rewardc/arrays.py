"""The few operations on columns that NumPy and torch spell differently."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

# A vector of NumPy or of torch.
Array: TypeAlias = Any
Fold: TypeAlias = Literal["sum", "min", "max"]

FOLD_STARTS = {"sum": 0.0, "min": math.inf, "max": -math.inf}


class Runs(NamedTuple):
    """A column, cut into runs of neighbours."""

    # For each element, its run.
    owners: Array
    # Where each run starts, and then where the last one ends.
    bounds: Array


class Arrays:
    """NumPy's. Sums and scans go in order and in 64 bits, as in Node's reference back end."""

    largest_output = np.finfo(np.float64).max.item()

    @property
    def xp(self) -> Any:
        """The module, for all that both spell alike."""
        return np

    def numbers(self, values: Any) -> Array:
        return np.asarray(values, dtype=np.float64)

    def indexes(self, values: Any) -> Array:
        return np.asarray(values, dtype=np.int64)

    def full(self, length: int, value: float) -> Array:
        return np.full(length, value, dtype=np.float64)

    def arange(self, length: int) -> Array:
        return np.arange(length)

    def sort_order(self, keys: Array) -> Array:
        """Stable, with NaN last."""
        return np.argsort(keys, kind="stable")

    def runs(self, bounds: Array, length: int) -> Runs:
        return Runs(np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), bounds)

    def fold(self, kind: Fold, values: Array, runs: Runs) -> Array:
        owners, bounds = runs
        if kind == "sum":
            return self.numbers(np.bincount(owners, values, len(bounds) - 1))
        start = FOLD_STARTS[kind]
        combine = np.minimum if kind == "min" else np.maximum
        results = combine.reduceat(np.append(values, start), bounds)[:-1]
        return np.where(bounds[1:] > bounds[:-1], results, start)

    def scan(self, values: Array, rates: Array, owners: Array, longest: int) -> Array:
        """Each value, plus the result before it in its run times that one's rate."""
        results = []
        carried, current = 0.0, None
        for value, rate, owner in zip(
            values.tolist(), rates.tolist(), owners.tolist(), strict=True
        ):
            results.append(value + (carried if owner == current else 0.0))
            carried, current = results[-1] * rate, owner
        return self.numbers(results)

    def offsets(self, sizes: Array) -> Array:
        """The bounds of runs of these sizes."""
        return self.xp.cumsum(self.xp.concatenate([self.arange(1), self.indexes(sizes)]), 0)
