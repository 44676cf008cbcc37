"""The recipe as verl's `compute_score`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .batches import Graders
from .cells import is_absent, plain
from .demands import demands_of
from .errors import refuse
from .logged import logged_numbers
from .recipe import RECIPE
from .records import Fields
from .replies import ReplyScorer
from .settings import CONCURRENCY, TIMEOUT
from .verl_fields import VERL_LOG_NAMES, verl_episode, verl_graders
from .verl_turns import verl_messages_by_text


def score_for_verl(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Fields | None = None,
    *,
    params: Mapping[str, float] | None = None,
    graders: Graders | str | None = None,
    columns: Mapping[str, str] | None = None,
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
    reward_router_address: Any = None,
    reward_model_tokenizer: Any = None,
) -> dict[str, float]:
    """The settings come from `reward_kwargs`. verl adds the last two beside a reward model."""
    scorer = ReplyScorer(params, verl_graders(graders), columns, concurrency, grader_timeout)
    extra_info = extra_info or {}
    messages = verl_messages_by_text(solution_str, extra_info.get("num_turns"))
    episode = verl_episode(data_source, messages, ground_truth, extra_info)
    (row,), missing, _ = scorer.score_alone(episode, verl_step_in(extra_info))
    return {"score": row["total"], **logged_numbers(row, missing, VERL_LOG_NAMES)}


def verl_step_in(extra_info: Fields) -> int | None:
    """The rollout server reports how many updates its weights have had."""
    step = plain(extra_info.get("global_steps"))
    if not is_absent(step):
        return step
    if schedule := demands_of(RECIPE).get("schedule"):
        refuse(
            "the recipe reads `train.step`, and verl passed no `global_steps` in `extra_info`",
            at=schedule.at,
            hint="use `VerlSampler`, or the reward manager `naive` of verl 0.7.1 or later",
        )
    return None
