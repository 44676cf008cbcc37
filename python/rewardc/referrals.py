"""Refuses a recipe that an adapter cannot honour, and names one that can."""

from __future__ import annotations

from collections.abc import Collection

from .demands import demands_of, expect_honoured
from .recipe import RECIPE

VERL_SAMPLER_HONOURS = ("advantage", "keep", "schedule", "token_counts", "groups", "batch")


def honour_or_refer(adapter: str, honoured: Collection[str]) -> None:
    demands = demands_of(RECIPE).keys()
    if "forecast" in demands:
        hint = "no adapter has that loss; `score_tensors` gives its weight to a loop of your own"
    elif demands <= set(VERL_SAMPLER_HONOURS):
        hint = "use `VerlSampler` with verl, or `trl_trainer(...)` with TRL"
    else:
        hint = "use `trl_trainer(...)` with TRL"
    expect_honoured(RECIPE, adapter, honoured, hint)
