"""Ends a short run with an error if a grader never answered in it."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any


def check_when_trl_ends(trainer: Any, owner: object, check: Callable[[], object]) -> None:
    """Registers `check` as a callback of the trainer, at most once for each `owner`."""
    if any(
        getattr(callback, "owner", None) is owner for callback in trainer.callback_handler.callbacks
    ):
        return
    base: Any = importlib.import_module("transformers").TrainerCallback

    class GraderCheck(base):
        def __init__(self) -> None:
            self.owner = owner

        def on_train_end(self, *_: Any, **__: Any) -> None:
            check()

        def on_evaluate(self, _args: Any, state: Any, *_: Any, **__: Any) -> None:
            # An evaluation during training is not the end of the run.
            if not state.max_steps:
                check()

    trainer.add_callback(GraderCheck())
