"""What TRL sampled, as episodes with a step for each turn of the policy."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from .errors import refuse
from .trl_columns import TrlColumns
from .trl_logits import TRL_SUMMARY_PARTS, summarize_trl_policy


class TrlSample(NamedTuple):
    """Of one process, with an entry for each completion."""

    prompt_ids: list[list[int]]
    completion_ids: list[list[int]]
    # 1 for a token of the policy, and 0 for one of a tool or an environment.
    masks: list[list[int]]


class TrlRollout(NamedTuple):
    """An episode in a form that is small enough to send to the other processes."""

    fields: dict[str, Any]
    # Where each of the policy's turns lies among the completion's tokens.
    turns: list[range]
    # [tokens, parts], where the recipe reads logits.
    summaries: np.ndarray | None

    def episode(self, group: int, logits: Sequence[str]) -> dict[str, Any]:
        """`logits` names the inputs that get the summaries."""

        def tokens(turn: range) -> int | list[dict[str, Any]]:
            if self.summaries is None:
                return len(turn)
            rows = self.summaries[turn.start : turn.stop].tolist()
            return [
                {name: dict(zip(TRL_SUMMARY_PARTS, row, strict=True)) for name in logits}
                for row in rows
            ]

        steps = [{"tokens": tokens(turn)} for turn in self.turns]
        # An episode that stands for its one step may have single values for the step's inputs.
        return self.fields | {"group": group} | (steps[0] if len(steps) == 1 else {"steps": steps})

    def spread(self, value: Any, width: int) -> np.ndarray:
        """A value of each step or token, for each place in the completion: 0 outside the turns."""
        if len(value) != len(self.turns):
            refuse(
                f"an episode has {len(value)} steps, and TRL marks {len(self.turns)} turns in it",
                hint="a `rollout_func` marks the tokens between the turns with 0 in `env_mask`",
            )
        places = np.zeros(width, np.float32)
        for turn, of_turn in zip(self.turns, value, strict=True):
            places[turn.start : turn.stop] = of_turn
        return places


def trl_rollouts(
    trainer: Any, columns: TrlColumns, rows: list[Any], sample: TrlSample
) -> list[TrlRollout]:
    summaries = (
        summarize_trl_policy(trainer, sample.prompt_ids, sample.completion_ids)
        if columns.logits
        else [None] * len(rows)
    )
    rollouts = []
    for row, ids, mask, summary in zip(
        rows, sample.completion_ids, sample.masks, summaries, strict=True
    ):
        runs = runs_of_trl_mask(mask)
        # TRL decodes all that a `rollout_func` gives as one message, the environment's part too.
        if not (trainer.tools or all(mask)):
            row = row | {"completion": trl_messages_of(trainer.processing_class, ids, runs)}
        turns = [places for is_own, places in runs if is_own]
        rollouts.append(TrlRollout(columns.episode(row), turns, summary))
    return rollouts


def runs_of_trl_mask(mask: list[int]) -> list[tuple[bool, range]]:
    runs, start = [], 0
    for is_own, run in groupby(mask, bool):
        stop = start + len(list(run))
        runs.append((is_own, range(start, stop)))
        start = stop
    return runs


def trl_messages_of(tokenizer: Any, ids: list[int], runs: list[tuple[bool, range]]) -> list[Any]:
    return [
        {
            "role": "assistant" if is_own else "tool",
            "content": tokenizer.decode(ids[places.start : places.stop], skip_special_tokens=True),
        }
        for is_own, places in runs
    ]
