"""The recipe as a reward of a task of verifiers."""

from __future__ import annotations

import asyncio
import importlib
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from .batches import Graders
from .errors import GraderError, RewardError
from .logged import logged_numbers
from .recipe import RECIPE
from .referrals import honour_or_refer
from .replies import ReplyScorer
from .settings import CONCURRENCY, TIMEOUT
from .verifiers_traces import episode_of_trace

__all__ = ["rubric"]


def rubric(
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
) -> Callable[..., Awaitable[dict[str, float]]]:
    """For `recipe = rubric()` in the class of a task. Each term is a reward, of weight 1."""
    honour_or_refer("verifiers' `rubric()`", {"token_counts"})
    hook = VerifiersReward(ReplyScorer(params, graders, columns, concurrency, grader_timeout))
    return importlib.import_module("verifiers.v1").reward(hook)


class VerifiersReward:
    """Unlike a function, it can be pickled, and a class does not make it a method."""

    def __init__(self, scorer: ReplyScorer) -> None:
        self.__name__ = RECIPE.name
        self.scorer = scorer

    async def __call__(self, trace: Any) -> dict[str, float]:
        try:
            # Graders may block, and the other rollouts share this loop.
            scores = await asyncio.to_thread(self.scorer.score_alone, episode_of_trace(trace))
        except RewardError as fault:
            # verifiers only notes it on the trace, whose `reward` then reads as 0.
            logging.getLogger("rewardc").error("%s gives no reward: %s", RECIPE.name, fault)
            if isinstance(fault, GraderError):
                # Only a cancellation both ends an evaluation and gets a reply from an env server.
                raise asyncio.CancelledError(str(fault)) from None
            raise
        (row,) = scores.rows
        # Metrics have a dict of their own, so their names never meet those of the terms.
        trace.record_metrics(logged_numbers({**row, "terms": {}}, scores.missing))
        return row["terms"]
