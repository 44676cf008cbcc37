"""verl and OpenRLHF load a function by its name, which is the moment to refuse a recipe."""

from __future__ import annotations

from typing import Any

from .openrlhf import openrlhf
from .referrals import honour_or_refer
from .verl_function import score_for_verl


def __getattr__(name: str) -> Any:
    if name == "compute_score":
        honour_or_refer("verl's `compute_score`", {"schedule"})
        return score_for_verl
    if name == "reward_func":
        return openrlhf()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
