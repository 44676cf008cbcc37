"""Scores the rollouts of all of TRL's processes, each once, in whole groups or a whole batch."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .batches import Settings
from .episodes import Scores, score_episodes
from .errors import GraderError, RewardError
from .levels import BATCH
from .recipe import RECIPE
from .recipes import LONELY_GROUPS, needs_of
from .trl_rollouts import TrlRollout


def score_across_trl_processes(
    trainer: Any, own: list[TrlRollout], token_inputs: Mapping[str, str], settings: Settings
) -> Scores:
    """
    Every process gets all rows, in the order of the processes. As in TRL, a group is a run of
    completions in that order. The groups are shared out, and with them the calls of graders.
    """
    gather = importlib.import_module("accelerate.utils").gather_object
    rollouts = [TrlRollout(*fields) for fields in gather([*map(tuple, own)])]
    evaluation_size = None if trainer.model.training else trainer.args.num_generations_eval
    size = evaluation_size or trainer.args.num_generations
    groups = len(rollouts) // size
    scorers = 1 if needs_of(RECIPE.roots()).scope == BATCH else trainer.accelerator.num_processes

    episodes = [
        rollout.episode(at // size, token_inputs)
        for at, rollout in enumerate(rollouts)
        if at // size * scorers // groups == trainer.accelerator.process_index
    ]
    shares = gather_from_trl_processes(lambda: tuple(score_episodes(RECIPE, episodes, settings)))
    _, _, own_warnings = shares[trainer.accelerator.process_index]
    # Evaluation may well have one completion for each prompt.
    for warning in own_warnings:
        if warning != LONELY_GROUPS:
            warnings.warn(warning, stacklevel=2)

    rows, missing = [], {}
    for their_rows, their_missing, _ in shares:
        rows += their_rows
        for name, share in their_missing.items():
            missing[name] = missing.get(name, 0) + share * len(their_rows) / len(rollouts)
    return Scores(rows, missing, [])


def gather_from_trl_processes(compute: Callable[[], Any]) -> list[Any]:
    """Gives each process's result. An error in one is raised in all, so that none waits."""
    gather = importlib.import_module("accelerate.utils").gather_object
    try:
        result = compute()
    except RewardError as error:
        # An exception would be pickled by the name of this file, which may not be importable.
        gather([(None, (isinstance(error, GraderError), str(error)))])
        raise
    results, failures = zip(*gather([(result, None)]), strict=True)
    for is_of_grader, message in filter(None, failures):
        raise (GraderError if is_of_grader else RewardError)(message)
    return list(results)
