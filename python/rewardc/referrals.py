"""Refuses a recipe that an adapter cannot honour, and names one that can."""

from __future__ import annotations

from collections.abc import Collection

from .demands import demands_of, expect_honoured
from .levels import TOKEN
from .recipe import RECIPE
from .recipes import needs_of


def token_inputs() -> set[str]:
    inputs = needs_of(RECIPE.roots()).inputs
    return {name for name, found in inputs.items() if found.level == TOKEN}


def verl_sampler_honours() -> set[str]:
    """Of each token, verl keeps the log-probability and nothing else."""
    honoured = {"advantage", "keep", "schedule", "token_counts", "groups", "batch"}
    return honoured | {"tokens"} if token_inputs() <= {"logprob"} else honoured


def honour_or_refer(adapter: str, honoured: Collection[str]) -> None:
    demands = demands_of(RECIPE).keys()
    if "forecast" in demands:
        hint = "no adapter has that loss; `score_tensors` gives its weight to a loop of your own"
    elif demands <= verl_sampler_honours():
        hint = "use `VerlSampler` with verl, or `trl_trainer(...)` with TRL"
    else:
        hint = "use `trl_trainer(...)` with TRL"
    expect_honoured(RECIPE, adapter, honoured, hint)
