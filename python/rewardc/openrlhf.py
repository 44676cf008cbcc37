"""The recipe as OpenRLHF's `reward_func`."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .batches import Graders
from .errors import GraderError, RewardError, refuse, show
from .logged import logged_numbers
from .openrlhf_filter import extremes_of, filter_score
from .openrlhf_queries import reply_in_query
from .recipe import RECIPE
from .recipes import Output
from .referrals import honour_or_refer
from .replies import ReplyScorer, reference_fields, reply_fields
from .settings import CONCURRENCY, TIMEOUT

__all__ = ["openrlhf"]

# OpenRLHF puts `extra_logs` into one dict with these.
OPENRLHF_LOG_NAMES = (
    "reward score return kl logprobs_diff group_reward_std response_clip_ratio response_length "
    "total_length truncated policy_loss critic_loss entropy_loss values ppo_kl ppo_clip_ratio"
)


def openrlhf(
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
    special_tokens: Sequence[str] | None = None,
) -> Callable[..., dict[str, Any]]:
    """
    A `reward_func` with settings, for a file of your own. This file's `reward_func` has none.

    The `special_tokens` are removed from a reply. Without them, a usual end of turn is.
    """
    honour_or_refer("OpenRLHF's `reward_func`", ())
    is_list = isinstance(special_tokens, list | tuple)
    if not (special_tokens is None or (is_list and {*map(type, special_tokens)} <= {str})):
        refuse(f"`special_tokens` is {show(special_tokens)}, but should be a list of texts")
    scorer = ReplyScorer(params, graders, columns, concurrency, grader_timeout)
    return OpenRlhfFunction(scorer, special_tokens)


def openrlhf_outcome() -> Output:
    """What dynamic filtering compares. As in DAPO, that is the goal, where the recipe has one."""
    return RECIPE.goal or RECIPE.total


class OpenRlhfStop(BaseException):
    """Stops training with its cause. OpenRLHF swallows any `Exception` of a reward function."""


class OpenRlhfFunction:
    def __init__(self, scorer: ReplyScorer, special_tokens: Sequence[str] | None) -> None:
        self.scorer = scorer
        self.special_tokens = special_tokens
        self.extremes = extremes_of(openrlhf_outcome().value, scorer.settings)

    def __call__(
        self, queries: Sequence[str], prompts: Sequence[str], labels: Sequence[Any]
    ) -> dict[str, Any]:
        try:
            if not len(queries) == len(prompts) == len(labels) == 1:
                refuse("`reward_func` takes lists of one sample, as OpenRLHF 0.11 passes them")
            return self.score(queries[0], prompts[0], labels[0])
        except RewardError as fault:
            # OpenRLHF calls this a failed request, and stops only later, for lack of a reward.
            logging.getLogger("rewardc").error("%s gives no reward: %s", RECIPE.name, fault)
            if isinstance(fault, GraderError):
                raise OpenRlhfStop(str(fault)) from None
            raise

    def score(self, query: str, prompt: str, label: Any) -> dict[str, Any]:
        # An empty label is what OpenRLHF passes when no `label_key` is set.
        label = None if isinstance(label, str) and not label else label
        reply = reply_in_query(query, prompt, self.special_tokens)
        message = {"role": "assistant", "content": reply}
        episode = {"label": label, **reference_fields(label), "prompt": prompt}
        # OpenRLHF makes the advantage, which frees that output for the outcome.
        recipe = RECIPE._replace(advantage=openrlhf_outcome())
        (row,), missing, _ = self.scorer.score(
            recipe, [{**episode, **reply_fields([message])}], None
        )
        return {
            "rewards": row["total"],
            "scores": filter_score(row["advantage"], self.extremes),
            "extra_logs": logged_numbers(row, missing, OPENRLHF_LOG_NAMES.split()),
        }
