"""What the written file offers without any trainer. This has to keep working for good."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from .batches import Graders
from .episodes import score_episodes
from .errors import refuse, show
from .recipe import RECIPE
from .settings import CONCURRENCY, TIMEOUT, settings_for
from .tensors import score_padded

__all__ = ["score", "score_tensors"]


def score(
    episodes: Iterable[Mapping[str, Any]],
    *,
    step: int | None = None,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
) -> list[dict[str, Any]]:
    """A row for each episode, as `rewardc score --format jsonl` gives them."""
    settings = settings_for(RECIPE, step, params, graders, concurrency, grader_timeout)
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
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
    **inputs: Any,
) -> dict[str, Any]:
    """
    The fields of a row, as padded tensors on the device of the inputs.

    `mask` is [episodes, tokens], `step_mask` [episodes, steps], and `group` has an id for each
    episode. `token_step` gives each token's step. Inputs go by name, or in `columns`.
    """
    if not isinstance(columns, Mapping | None):
        refuse(f"the first argument is {show(columns)}", hint="pass tensors by the inputs' names")
    marks = {"group": group, "mask": mask, "step_mask": step_mask, "token_step": token_step}
    return score_padded(
        RECIPE,
        {name: found for name, found in marks.items() if found is not None},
        {name: found for name, found in {**(columns or {}), **inputs}.items() if found is not None},
        settings_for(RECIPE, step, params, graders, concurrency, grader_timeout),
    )
