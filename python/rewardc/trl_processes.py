"""Scores the rollouts of all of TRL's processes, each once, in whole groups or a whole batch."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Sequence
from typing import Any

from .batches import Settings
from .episodes import Scores, score_episodes
from .levels import BATCH
from .recipe import RECIPE
from .recipes import LONELY_GROUPS, needs_of
from .trl_rollouts import TrlRollout


def score_across_trl_processes(
    trainer: Any, own: list[TrlRollout], logits: Sequence[str], settings: Settings
) -> Scores:
    """
    Every process gets all rows, in the order of the processes. As in TRL, a group is a run of
    completions in that order. The groups are shared out, and with them the calls of graders.
    """
    gather = importlib.import_module("accelerate.utils").gather_object
    rollouts = gather(own)
    size = trainer.num_generations if trainer.model.training else trainer.num_generations_eval
    groups = len(rollouts) // size
    scorers = 1 if needs_of(RECIPE.roots()).scope == BATCH else trainer.accelerator.num_processes

    episodes = [
        rollout.episode(at // size, logits)
        for at, rollout in enumerate(rollouts)
        if at // size * scorers // groups == trainer.accelerator.process_index
    ]
    scores = score_episodes(RECIPE, episodes, settings)
    # Evaluation may well have one completion for each prompt.
    for warning in filter(LONELY_GROUPS.__ne__, scores.warnings):
        warnings.warn(warning, stacklevel=2)

    rows, missing = [], {}
    for their_rows, their_missing in gather([(scores.rows, scores.missing)]):
        rows += their_rows
        for name, share in their_missing.items():
            missing[name] = missing.get(name, 0) + share * len(their_rows) / len(rollouts)
    return Scores(rows, missing, [])
