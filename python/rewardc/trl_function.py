"""The recipe as one reward function of TRL."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .batches import Graders, Settings
from .demands import demands_of, expect_honoured
from .episodes import score_episodes
from .errors import refuse
from .levels import STEP
from .recipe import RECIPE
from .recipes import needs_of
from .settings import CONCURRENCY, settings_for
from .trl_columns import TrlColumns, trl_rows
from .trl_logs import log_to_trl

__all__ = ["trl"]

USE_TRL_TRAINER = "use `trl_trainer(...)` in place of `GRPOTrainer(...)`"


def trl(
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = CONCURRENCY,
) -> Callable[..., list[float]]:
    """
    For `GRPOTrainer(model, reward_funcs=trl())`. It gives the total, and TRL makes the advantage.

    An input is the dataset's column of its name, or of the name that `columns` has for it.
    """
    hint = "no trainer of TRL has that loss" if RECIPE.forecast else USE_TRL_TRAINER
    expect_honoured(RECIPE, "`trl()`", {"schedule", "token_counts"}, hint)
    if STEP in needs_of(RECIPE.roots()).token_counts:
        refuse("`trl()` cannot honour the recipe, which counts each step's tokens", hint=hint)
    return TrlFunction(
        settings_for(RECIPE, None, params, graders, concurrency), TrlColumns(columns)
    )


class TrlFunction:
    """One function for all terms, so that TRL neither weighs nor normalizes them apart."""

    def __init__(self, settings: Settings, columns: TrlColumns) -> None:
        self.__name__ = RECIPE.name
        self.settings = settings
        self.columns = columns

    def __call__(
        self,
        prompts: list[Any],
        completions: list[Any],
        completion_ids: list[list[int]] | None = None,
        trainer_state: Any = None,
        log_metric: Callable[[str, float], object] | None = None,
        log_extra: Callable[[str, list[Any]], object] | None = None,
        **dataset: Any,
    ) -> list[float]:
        rows = trl_rows(prompts, completions, dataset)
        if rows:
            self.columns.expect_supplied(rows[0].keys(), self.settings.graders)
        # A call may hold part of a group, and nothing here reads one.
        episodes = [self.columns.episode(row) | {"group": at} for at, row in enumerate(rows)]
        if "token_counts" in demands_of(RECIPE):
            add_trl_token_counts(episodes, completion_ids)

        settings = self.settings._replace(step=trl_step_of(trainer_state))
        scores = score_episodes(RECIPE._replace(advantage=RECIPE.total), episodes, settings)
        for warning in scores.warnings:
            warnings.warn(warning, stacklevel=2)
        if log_metric and log_extra:
            log_to_trl(scores.rows, scores.missing, log_metric, log_extra)
        else:
            warnings.warn("TRL passed no `log_metric`, so only the total is logged", stacklevel=2)
        return [row["total"] for row in scores.rows]


def trl_step_of(trainer_state: Any) -> int | None:
    step = getattr(trainer_state, "global_step", None)
    if step is None and (schedule := demands_of(RECIPE).get("schedule")):
        refuse(
            "the recipe reads `train.step`, and TRL passed no `trainer_state.global_step`",
            at=schedule.at,
            hint="`GRPOTrainer` passes it, and `AsyncGRPOTrainer` does not",
        )
    return step


def add_trl_token_counts(episodes: list[dict[str, Any]], ids: list[list[int]] | None) -> None:
    if ids is None or len(ids) != len(episodes):
        refuse("the recipe counts tokens, and needs `completion_ids` for each completion")
    for episode, tokens in zip(episodes, ids, strict=True):
        episode["tokens"] = len(tokens)
    if any(len(episode["messages"]) > 1 for episode in episodes):
        warnings.warn(
            "`episode.tokens` includes the results of tools, which `completion_ids` does not mark; "
            f"to count only the policy's, {USE_TRL_TRAINER}",
            stacklevel=3,
        )
