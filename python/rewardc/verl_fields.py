"""What verl's samples and settings mean to a recipe."""

from __future__ import annotations

import importlib
import os
import sys
import threading
from types import ModuleType
from typing import Any

from .batches import Graders
from .records import Fields
from .replies import reference_fields, reply_fields

# What verl's validation metrics and dumps have under these names is verl's own.
VERL_LOG_NAMES = ("score", "reward", "pred", "input", "output", "gts", "step", "uid", "keep")


def verl_episode(
    data_source: Any, completion: str, ground_truth: Any, extra_info: Fields | None
) -> dict[str, Any]:
    return {
        **(extra_info or {}),
        "data_source": data_source,
        "ground_truth": ground_truth,
        **reference_fields(ground_truth),
        **reply_fields(completion),
    }


def verl_graders(graders: Graders | str | None) -> Graders | None:
    """A configuration holds no functions, so it names a file of them. That runs once a process."""
    if not isinstance(graders, str):
        return graders
    home = vars(sys.modules.setdefault("rewardc_graders", ModuleType("rewardc_graders")))
    key = f"graders of {graders}"
    with home.setdefault(f"lock_{os.getpid()}", threading.Lock()):
        if key not in home:
            module = importlib.import_module("verl.utils.import_utils").load_module(graders)
            home[key] = {name: found for name, found in vars(module).items() if callable(found)}
    return home[key]
