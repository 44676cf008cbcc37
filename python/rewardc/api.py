"""`score` and `score_tensors`: the public functions that need no trainer."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from .columns.batches import Graders
from .errors import refuse
from .evaluation.episodes import score_episodes
from .evaluation.settings import DEFAULT_CONCURRENCY, DEFAULT_GRADER_TIMEOUT, checked_settings
from .evaluation.tensors import score_padded
from .recipe import RECIPE
from .wording import show

__all__ = ["score", "score_tensors"]


def score(
    episodes: Iterable[Mapping[str, Any]],
    *,
    step: int | None = None,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    grader_timeout: float = DEFAULT_GRADER_TIMEOUT,
) -> list[dict[str, Any]]:
    """Returns a row for each episode, with the fields of `rewardc score --format jsonl`."""
    settings = checked_settings(RECIPE, step, params, graders, concurrency, grader_timeout)
    scores = score_episodes(RECIPE, episodes, settings, is_whole=True)
    for warning in scores.warnings:
        warnings.warn(warning, stacklevel=2)
    return scores.rows


def score_tensors(
    columns: Mapping[str, Any] | None = None,
    /,
    *,
    mask: Any = None,
    group: Any = None,
    step_mask: Any = None,
    token_step: Any = None,
    step: int | None = None,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    grader_timeout: float = DEFAULT_GRADER_TIMEOUT,
    **inputs: Any,
) -> dict[str, Any]:
    """
    Scores padded torch tensors, and returns each field of a row as a tensor on their device.

    `mask` is [episodes, tokens], `step_mask` is [episodes, steps], and `group` has an id for each
    episode. `token_step` gives each token's step. Pass inputs as keywords, or in `columns`.
    """
    if not isinstance(columns, Mapping | None):
        refuse(f"the first argument is {show(columns)}", hint="pass tensors by the inputs' names")
    layout_arguments = {
        "group": group,
        "mask": mask,
        "step_mask": step_mask,
        "token_step": token_step,
    }
    return score_padded(
        RECIPE,
        {name: value for name, value in layout_arguments.items() if value is not None},
        {name: value for name, value in {**(columns or {}), **inputs}.items() if value is not None},
        checked_settings(RECIPE, step, params, graders, concurrency, grader_timeout),
    )
