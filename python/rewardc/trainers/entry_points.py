"""The functions that verl and OpenRLHF load by name. The lookup checks the recipe first."""

from __future__ import annotations

from typing import Any

from .openrlhf.function import openrlhf
from .support import check_adapter
from .verl.function import score_for_verl


def __getattr__(name: str) -> Any:
    if name == "compute_score":
        check_adapter("verl's `compute_score`", {"schedule"})
        return score_for_verl
    if name == "reward_func":
        return openrlhf()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
