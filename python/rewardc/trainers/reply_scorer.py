"""Scores replies for verl, OpenRLHF and verifiers, and sends warnings to the logger."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from ..columns.batches import Graders
from ..data.records import Fields
from ..evaluation.episodes import Scores, score_episodes
from ..evaluation.settings import DEFAULT_CONCURRENCY, DEFAULT_GRADER_TIMEOUT, checked_settings
from ..graph.recipes import Recipe
from ..recipe import RECIPE
from .fields import checked_columns, field_at_path


class ReplyScorer:
    """Validates its settings at once. It holds no part of the graph, so it is cheap to pickle."""

    def __init__(
        self,
        params: Mapping[str, float] | None = None,
        graders: Graders | None = None,
        columns: Mapping[str, str] | None = None,
        concurrency: int = DEFAULT_CONCURRENCY,
        grader_timeout: float = DEFAULT_GRADER_TIMEOUT,
    ) -> None:
        self.settings = checked_settings(RECIPE, None, params, graders, concurrency, grader_timeout)
        self.columns = checked_columns(columns)

    def score(self, recipe: Recipe, episodes: Iterable[Fields], step: int | None) -> Scores:
        renamed = [{**episode, **self.mapped_fields(episode)} for episode in episodes]
        scores = score_episodes(recipe, renamed, self.settings._replace(step=step))
        for warning in scores.warnings:
            logging.getLogger("rewardc").warning("%s: %s", RECIPE.name, warning)
        return scores

    def score_alone(self, episode: Fields, step: int | None = None) -> Scores:
        """Scores one episode. The trainer computes the advantage, so no group is needed."""
        return self.score(RECIPE._replace(advantage=RECIPE.total), [episode], step)

    def mapped_fields(self, episode: Fields) -> dict[str, Any]:
        return {name: field_at_path(episode, path) for name, path in self.columns.items()}
