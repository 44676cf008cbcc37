"""What verl's samples and settings mean to a recipe."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from .batches import Graders
from .errors import refuse
from .records import Fields
from .replies import reference_fields, reply_fields

# What verl's validation metrics and dumps have under these names is verl's own.
VERL_LOG_NAMES = ("score", "reward", "pred", "input", "output", "gts", "step", "uid", "keep")


def verl_episode(
    data_source: Any, messages: Sequence[Fields], ground_truth: Any, extra_info: Fields | None
) -> dict[str, Any]:
    return {
        **(extra_info or {}),
        "data_source": data_source,
        "ground_truth": ground_truth,
        **reference_fields(ground_truth),
        **reply_fields(messages),
    }


def verl_graders(graders: Graders | str | None) -> Graders | None:
    """A configuration holds no functions, so it names a file of them. That runs once a process."""
    if not isinstance(graders, str):
        return graders
    home = vars(sys.modules.setdefault("rewardc_graders", ModuleType("rewardc_graders")))
    key = f"graders of {graders}"
    with home.setdefault(f"lock_{os.getpid()}", threading.Lock()):
        if key not in home:
            module = import_verl_graders(graders)
            home[key] = {name: found for name, found in vars(module).items() if callable(found)}
    return home[key]


def import_verl_graders(path: str) -> ModuleType:
    """It takes the paths that verl's own loader takes, which verl has only from 0.7 on."""
    if path.startswith("pkg://"):
        return importlib.import_module(path.removeprefix("pkg://").replace("/", "."))
    file = os.path.abspath(path.removeprefix("file://"))
    spec = importlib.util.spec_from_file_location(f"rewardc_graders_{abs(hash(file))}", file)
    if not (os.path.isfile(file) and spec and spec.loader):
        refuse(f"`graders` names {file}, which is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
