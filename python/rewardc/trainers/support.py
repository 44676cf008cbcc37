"""Checks that an adapter supports the recipe, and otherwise names one that does."""

from __future__ import annotations

from collections.abc import Collection

from ..columns.levels import TOKEN
from ..graph.needs import needs_of
from ..recipe import RECIPE
from .features import OWN_LOSS_FEATURES, check_features, required_features


def token_inputs() -> set[str]:
    inputs = needs_of(RECIPE.roots()).inputs
    return {name for name, field in inputs.items() if field.level == TOKEN}


def verl_sampler_features() -> set[str]:
    """The only token input that verl stores is the log-probability."""
    supported = {"advantage", "keep", "schedule", "token_counts", "groups", "batch"}
    return supported | {"tokens"} if token_inputs() <= {"logprob"} else supported


def check_adapter(adapter: str, supported: Collection[str]) -> None:
    features = required_features(RECIPE).keys()
    if features & OWN_LOSS_FEATURES:
        hint = "no adapter has that loss; `score_tensors` gives its weights to a loop of your own"
    elif features <= verl_sampler_features():
        hint = "use `VerlSampler` with verl, or `trl_trainer(...)` with TRL"
    else:
        hint = "use `trl_trainer(...)` with TRL"
    check_features(RECIPE, adapter, supported, hint)
