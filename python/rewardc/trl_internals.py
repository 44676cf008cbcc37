"""The private parts of TRL that the adapters rely on, and their check before training."""

from __future__ import annotations

import importlib
import inspect
import re
import warnings
from collections.abc import Iterable
from typing import Any, NoReturn

from .errors import refuse
from .levels import STEP
from .recipe import RECIPE

# The oldest and the newest release that the tests run.
TESTED_TRL = ((1, 15), (1, 21))

# The method of `GRPOTrainer` that samples a batch and calls the reward functions.
TRL_BATCH_METHOD = "_generate_and_score_completions"
# Its variables that hold, for each completion, what a reward function is not told.
TRL_BATCH_VARIABLES = ("completions", "prompt_ids_list", "completion_ids_list", "tool_mask_list")

# What the source of a method must contain: for every recipe, for `keep`, and for an advantage of
# steps or tokens.
TRL_BATCH_SOURCE = ('"advantages":', '"completion_ids":', 'self._logs["advantages"]')
TRL_KEEP_SOURCE = (
    'inputs["completion_mask"]',
    'inputs["num_items_in_batch"]',
    "self.router_aux_loss_coef",
)
TRL_TOKEN_ADVANTAGE_SOURCE = ('inputs["advantages"]', "advantages.dim() == 1")


def tested_trl_versions() -> str:
    return " to ".join(f"{major}.{minor}" for major, minor in TESTED_TRL)


def refuse_trl_version(difference: str) -> NoReturn:
    version = importlib.import_module("trl").__version__
    refuse(
        f"the recipe cannot train with TRL {version}, in which {difference}",
        hint=f"use TRL {tested_trl_versions()}, without patches to its `GRPOTrainer`",
    )


def expect_trl_internals() -> None:
    """Checks only what this recipe needs."""
    package: Any = importlib.import_module("trl")
    code = trl_method(TRL_BATCH_METHOD).__code__
    expect_trl_variables([*code.co_varnames, *code.co_cellvars])
    expect_in_trl_source(TRL_BATCH_METHOD, TRL_BATCH_SOURCE)

    loss_source = [
        *(TRL_KEEP_SOURCE if "keep" in RECIPE.declares else ()),
        *(TRL_TOKEN_ADVANTAGE_SOURCE if RECIPE.advantage.value.level >= STEP else ()),
    ]
    if loss_source:
        # unsloth has a `compute_loss` of its own, which leaves TRL's loss unused.
        expect_in_trl_source("compute_loss", ["self._compute_loss("])
        expect_in_trl_source("_compute_loss", loss_source)

    release = tuple(map(int, re.findall(r"\d+", package.__version__)[:2]))
    if not TESTED_TRL[0] <= release <= TESTED_TRL[1]:
        warnings.warn(
            f"`trl_trainer()` is tested with TRL {tested_trl_versions()}, "
            f"and this is {package.__version__}",
            stacklevel=3,
        )


def trl_method(name: str) -> Any:
    method = getattr(importlib.import_module("trl").GRPOTrainer, name, None)
    if method is None:
        refuse_trl_version(f"`GRPOTrainer` has no `{name}`")
    return inspect.unwrap(method)


def expect_trl_variables(names: Iterable[str]) -> None:
    for name in sorted(set(TRL_BATCH_VARIABLES).difference(names)):
        refuse_trl_version(f"`{TRL_BATCH_METHOD}` has no variable `{name}`")


def expect_in_trl_source(method: str, texts: Iterable[str]) -> None:
    source = inspect.getsource(trl_method(method))
    for text in texts:
        if text not in source:
            refuse_trl_version(f"`{method}` does not contain `{text}`")
