"""Loads the file of graders that verl's configuration names."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import threading
from types import ModuleType

from ...columns.batches import Graders
from ...errors import refuse


def load_verl_graders(graders: Graders | str | None) -> Graders | None:
    """A configuration cannot hold functions, so it names a file. The file runs once per process."""
    if not isinstance(graders, str):
        return graders
    cache = vars(sys.modules.setdefault("rewardc_graders", ModuleType("rewardc_graders")))
    key = f"graders of {graders}"
    with cache.setdefault(f"lock_{os.getpid()}", threading.Lock()):
        if key not in cache:
            module = import_verl_graders(graders)
            cache[key] = {name: value for name, value in vars(module).items() if callable(value)}
    return cache[key]


def import_verl_graders(path: str) -> ModuleType:
    """Accepts the same paths as verl's own loader, which exists only from verl 0.7 on."""
    if path.startswith("pkg://"):
        return importlib.import_module(path.removeprefix("pkg://").replace("/", "."))
    file = os.path.abspath(path.removeprefix("file://"))
    spec = importlib.util.spec_from_file_location(f"rewardc_graders_{abs(hash(file))}", file)
    if not (os.path.isfile(file) and spec and spec.loader):
        refuse(f"`graders` names {file}, which is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
