"""Columns on torch's devices. Nothing here waits for one: all sizes are known on the host."""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np

from .arrays import FOLD_STARTS, Array, Arrays, Fold, Runs


class TorchArrays(Arrays):
    """They have 64 bits too, and the outputs are rounded to 32."""

    largest_output = np.finfo(np.float32).max.item()

    def __init__(self, device: Any) -> None:
        self.torch: Any = importlib.import_module("torch")
        self.device = device
        self.dtype = self.torch.float64

    @property
    def xp(self) -> Any:
        return self.torch

    def numbers(self, values: Any) -> Array:
        return self.torch.as_tensor(values, dtype=self.dtype, device=self.device)

    def indexes(self, values: Any) -> Array:
        return self.torch.as_tensor(values, dtype=self.torch.int64, device=self.device)

    def full(self, length: int, value: float) -> Array:
        return self.torch.full((length,), float(value), dtype=self.dtype, device=self.device)

    def arange(self, length: int) -> Array:
        return self.torch.arange(length, device=self.device)

    def sort_order(self, keys: Array) -> Array:
        return self.torch.argsort(keys, stable=True)

    def runs(self, bounds: Array, length: int) -> Runs:
        """Padding lies past the last bound, and goes with the last run."""
        starts = bounds[1:-1]
        marks = bounds.new_zeros(length + 1).index_add_(0, starts, self.torch.ones_like(starts))
        return Runs(marks[:length].cumsum(0), bounds)

    def fold(self, kind: Fold, values: Array, runs: Runs) -> Array:
        """Unlike `index_add_` on CUDA, this adds equal runs in the same order."""
        if len(values) == 0:
            return self.full(len(runs.bounds) - 1, FOLD_STARTS[kind])
        return self.torch.segment_reduce(
            values.contiguous(), kind, offsets=runs.bounds, unsafe=True, initial=FOLD_STARTS[kind]
        )

    def scan(self, values: Array, rates: Array, owners: Array, longest: int) -> Array:
        """Each round doubles how far a result reaches back."""
        torch, reach = self.torch, 1
        while reach < longest:
            earlier = values[:-reach]
            # A power of the rate may overflow where there is nothing to carry.
            carries = (owners[reach:] == owners[:-reach]) & (earlier != 0)
            carried = torch.where(carries, earlier * rates[:-reach], 0)
            values = torch.cat([values[:reach], values[reach:] + carried])
            rates, reach = rates * rates, 2 * reach
        return values
