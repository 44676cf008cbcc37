"""What the trainer counts on inside TRL, which promises none of it."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import warnings
from collections.abc import Generator
from typing import Any, NoReturn

from .errors import refuse

TESTED_TRL = "1.20"

# The methods of `GRPOTrainer` that are overridden or called, and how their parameters start.
TRL_METHODS = {
    "_generate": "self prompts",
    "_generate_and_score_completions": "self inputs",
    "_get_per_token_logps_and_entropies": "self model input_ids attention_mask logits_to_keep",
    "_compute_loss": "self model inputs",
}
# What its loss has to read.
TRL_LOSS_READS = (
    'inputs["advantages"]',
    'inputs["completion_mask"]',
    'inputs["num_items_in_batch"]',
    "advantages.dim() == 1",
)
TRL_HEAD_PARAMETERS = (
    "ctx hidden weight bias targets temperature chunk_size final_logit_softcapping logit_scale"
)


def refuse_trl_version(difference: str) -> NoReturn:
    version = importlib.import_module("trl").__version__
    refuse(
        f"`trl_trainer()` cannot work with TRL {version}, in which {difference}",
        hint=f"install `trl=={TESTED_TRL}.*`; `trl()` needs none of TRL's internals",
    )


def expect_trl_internals(reads_logits: bool) -> None:
    package: Any = importlib.import_module("trl")
    for name, parameters in TRL_METHODS.items():
        expect_trl_parameters(name, getattr(package.GRPOTrainer, name, None), parameters)
    if reads_logits:
        helpers = importlib.import_module("trl.trainer.utils")
        forward = getattr(getattr(helpers, "_ChunkedLogProbFunction", None), "forward", None)
        expect_trl_parameters("_ChunkedLogProbFunction.forward", forward, TRL_HEAD_PARAMETERS)

    source = inspect.getsource(importlib.import_module(package.GRPOTrainer.__module__))
    for text in TRL_LOSS_READS:
        if text not in source:
            refuse_trl_version(f"the loss does not read `{text}`")
    if not package.__version__.startswith(f"{TESTED_TRL}."):
        warnings.warn(
            f"`trl_trainer()` is tested with TRL {TESTED_TRL}, and this is {package.__version__}",
            stacklevel=3,
        )


def expect_trl_parameters(name: str, function: Any, parameters: str) -> None:
    expected = parameters.split()
    found = list(inspect.signature(function).parameters) if function else []
    if found[: len(expected)] != expected:
        refuse_trl_version(f"there is no `{name}({', '.join(expected)})`")


@contextlib.contextmanager
def replaced_in_trl(holder: Any, name: str, replacement: Any) -> Generator[None, None, None]:
    usual = getattr(holder, name)
    setattr(holder, name, replacement)
    try:
        yield
    finally:
        setattr(holder, name, usual)
