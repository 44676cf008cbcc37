"""The recipe as verl's `compute_score`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...columns.batches import Graders
from ...data.cells import is_absent, to_plain
from ...data.records import Fields
from ...errors import refuse
from ...evaluation.settings import DEFAULT_CONCURRENCY, DEFAULT_GRADER_TIMEOUT
from ...recipe import RECIPE
from ..features import required_features
from ..logs import logged_numbers
from ..reply_scorer import ReplyScorer
from .fields import VERL_RESERVED_LOG_NAMES, verl_episode
from .graders import load_verl_graders
from .turns import verl_messages_by_text


def score_for_verl(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Fields | None = None,
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | str | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    grader_timeout: float = DEFAULT_GRADER_TIMEOUT,
    reward_router_address: Any = None,
    reward_model_tokenizer: Any = None,
) -> dict[str, float]:
    """
    The settings come from `reward_kwargs`. verl adds the last two arguments if it has a reward
    model.
    """
    scorer = ReplyScorer(params, load_verl_graders(graders), columns, concurrency, grader_timeout)
    extra_info = extra_info or {}
    messages = verl_messages_by_text(solution_str, extra_info.get("num_turns"))
    episode = verl_episode(data_source, messages, ground_truth, extra_info)
    (row,), missing, _ = scorer.score_alone(episode, verl_step_in(extra_info))
    return {"score": row["total"], **logged_numbers(row, missing, VERL_RESERVED_LOG_NAMES)}


def verl_step_in(extra_info: Fields) -> int | None:
    """
    Reads `train.step`, which the rollout server reports as the number of updates to its weights.
    """
    step = to_plain(extra_info.get("global_steps"))
    if not is_absent(step):
        return step
    if schedule := required_features(RECIPE).get("schedule"):
        refuse(
            "the recipe reads `train.step`, and verl passed no `global_steps` in `extra_info`",
            at=schedule.at,
            hint="use `VerlSampler`, or the reward manager `naive` of verl 0.7.1 or later",
        )
    return None
