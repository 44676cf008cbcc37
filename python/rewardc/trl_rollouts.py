"""What TRL sampled, as episodes with a step for each turn of the policy."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .errors import refuse
from .trl_columns import TrlColumns
from .trl_logits import TRL_SUMMARY_PARTS, TrlReadings
from .trl_samples import TrlGeneration
from .trl_texts import trl_messages, written_trl_text


class TrlRollout(NamedTuple):
    """An episode in a form that is small enough to send to the other processes."""

    fields: dict[str, Any]
    # What the policy wrote, where TRL has parsed it.
    text: str | None
    # Where each of the policy's turns lies among the completion's tokens.
    turns: list[range]
    readings: TrlReadings

    def episode(self, group: int, token_inputs: Mapping[str, str]) -> dict[str, Any]:
        """`token_inputs` says which of the readings each input of tokens gets."""

        def cells(reading: str, turn: range) -> list[Any]:
            rows = self.readings[reading][turn.start : turn.stop].tolist()
            if reading == "logprob":
                return rows
            return [dict(zip(TRL_SUMMARY_PARTS, row, strict=True)) for row in rows]

        def tokens(turn: range) -> int | list[dict[str, Any]]:
            if not token_inputs:
                return len(turn)
            columns = [cells(reading, turn) for reading in token_inputs.values()]
            return [dict(zip(token_inputs, row, strict=True)) for row in zip(*columns, strict=True)]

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
    columns: TrlColumns, rows: list[Any], generation: TrlGeneration
) -> list[TrlRollout]:
    """They have no readings yet."""
    rollouts = []
    for row, sample in zip(rows, generation.samples, strict=True):
        text = written_trl_text(row["completion"], sample, generation)
        messages = trl_messages(row["completion"], sample, generation.tokenizer)
        fields = columns.episode(row | {"completion": messages}, text)
        rollouts.append(TrlRollout(fields, text, sample.turns, {}))
    return rollouts
