"""The recipe as OpenRLHF's `reward_func`."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...columns.batches import Graders
from ...errors import GraderError, RewardError, refuse
from ...evaluation.settings import DEFAULT_CONCURRENCY, DEFAULT_GRADER_TIMEOUT
from ...graph.recipes import Output
from ...recipe import RECIPE
from ...wording import show
from ..fields import reference_fields, reply_fields
from ..logs import logged_numbers
from ..reply_scorer import ReplyScorer
from ..support import check_adapter
from .dynamic_filter import filter_score, outcome_range
from .queries import reply_in_query

__all__ = ["openrlhf"]

# OpenRLHF puts `extra_logs` into one dict with these.
OPENRLHF_RESERVED_LOG_NAMES = (
    "reward score return kl logprobs_diff group_reward_std response_clip_ratio response_length "
    "total_length truncated policy_loss critic_loss entropy_loss values ppo_kl ppo_clip_ratio"
)


def openrlhf(
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    grader_timeout: float = DEFAULT_GRADER_TIMEOUT,
    special_tokens: Sequence[str] | None = None,
) -> Callable[..., dict[str, Any]]:
    """
    Makes a `reward_func` with settings, to export from a file of your own.

    The `special_tokens` are removed from each reply. By default, a common end-of-turn token is
    removed.
    """
    check_adapter("OpenRLHF's `reward_func`", ())
    is_list = isinstance(special_tokens, list | tuple)
    if not (special_tokens is None or (is_list and {*map(type, special_tokens)} <= {str})):
        refuse(f"`special_tokens` is {show(special_tokens)}, but should be a list of texts")
    scorer = ReplyScorer(params, graders, columns, concurrency, grader_timeout)
    return OpenRlhfFunction(scorer, special_tokens)


def openrlhf_outcome() -> Output:
    """
    Returns the output that dynamic filtering compares: the goal as in DAPO, or else the total.
    """
    return RECIPE.goal or RECIPE.total


class OpenRlhfStop(BaseException):
    """
    Stops training. It is not an `Exception`, because OpenRLHF swallows those in a reward function.
    """


class OpenRlhfFunction:
    def __init__(self, scorer: ReplyScorer, special_tokens: Sequence[str] | None) -> None:
        self.scorer = scorer
        self.special_tokens = special_tokens
        self.outcome_bounds = outcome_range(openrlhf_outcome().value, scorer.settings)

    def __call__(
        self, queries: Sequence[str], prompts: Sequence[str], labels: Sequence[Any]
    ) -> dict[str, Any]:
        try:
            if not len(queries) == len(prompts) == len(labels) == 1:
                refuse("`reward_func` takes lists of one sample, as OpenRLHF 0.11 passes them")
            return self.score(queries[0], prompts[0], labels[0])
        except RewardError as error:
            # OpenRLHF calls this a failed request, and stops only later, for lack of a reward.
            logging.getLogger("rewardc").error("%s gives no reward: %s", RECIPE.name, error)
            if isinstance(error, GraderError):
                raise OpenRlhfStop(str(error)) from None
            raise

    def score(self, query: str, prompt: str, label: Any) -> dict[str, Any]:
        # An empty label is what OpenRLHF passes when no `label_key` is set.
        label = None if isinstance(label, str) and not label else label
        reply = reply_in_query(query, prompt, self.special_tokens)
        message = {"role": "assistant", "content": reply}
        episode = {"label": label, **reference_fields(label), "prompt": prompt}
        # OpenRLHF computes the advantage, so that output is reused to compute the outcome.
        recipe = RECIPE._replace(advantage=openrlhf_outcome())
        (row,), missing, _ = self.scorer.score(
            recipe, [{**episode, **reply_fields([message])}], None
        )
        return {
            "rewards": row["total"],
            "scores": filter_score(row["advantage"], self.outcome_bounds),
            "extra_logs": logged_numbers(row, missing, OPENRLHF_RESERVED_LOG_NAMES.split()),
        }
