"""The recipe as a reward of a verifiers task."""

from __future__ import annotations

import asyncio
import importlib
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from ...columns.batches import Graders
from ...errors import GraderError, RewardError
from ...evaluation.settings import DEFAULT_CONCURRENCY, DEFAULT_GRADER_TIMEOUT
from ...recipe import RECIPE
from ..logs import logged_numbers
from ..reply_scorer import ReplyScorer
from ..support import check_adapter
from .traces import episode_of_trace

__all__ = ["rubric"]


def rubric(
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    grader_timeout: float = DEFAULT_GRADER_TIMEOUT,
) -> Callable[..., Awaitable[dict[str, float]]]:
    """Use it as `recipe = rubric()` in a task's class. Each term becomes a reward of weight 1."""
    check_adapter("verifiers' `rubric()`", {"token_counts"})
    hook = VerifiersReward(ReplyScorer(params, graders, columns, concurrency, grader_timeout))
    return importlib.import_module("verifiers.v1").reward(hook)


class VerifiersReward:
    """
    This is an object, since a closure cannot be pickled, and a task's class would bind a function.
    """

    def __init__(self, scorer: ReplyScorer) -> None:
        self.__name__ = RECIPE.name
        self.scorer = scorer

    async def __call__(self, trace: Any) -> dict[str, float]:
        try:
            # Graders may block, and the other rollouts share this loop.
            scores = await asyncio.to_thread(self.scorer.score_alone, episode_of_trace(trace))
        except RewardError as error:
            # verifiers only records the error on the trace, whose `reward` then reads as 0.
            logging.getLogger("rewardc").error("%s gives no reward: %s", RECIPE.name, error)
            if isinstance(error, GraderError):
                # Only a cancellation both ends an evaluation and gets a reply from an env server.
                raise asyncio.CancelledError(str(error)) from None
            raise
        (row,) = scores.rows
        # Metrics have a dict of their own, so their names cannot collide with those of the terms.
        trace.record_metrics(logged_numbers({**row, "terms": {}}, scores.missing))
        return row["terms"]
