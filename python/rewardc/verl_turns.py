"""Separates the policy's turns from the tools' results, which verl joins into one response."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Array
from .records import Fields

# verl's default tool format, `hermes`, once the special tokens around the role names are removed.
HERMES_TOOL_TURN = r"(?s)(\n?user\n<tool_response>.*?(?:</tool_response>\nassistant\n|\Z))"
# verl counts the prompt as a turn.
VERL_SINGLE_TURN = 2


def verl_messages_by_mask(tokenizer: Any, tokens: Array, mask: Array) -> list[Fields]:
    """A run of ones in `response_mask` is a turn of the policy, and a run of zeros is a tool's."""
    return [
        {
            "role": "assistant" if mask[run].all() else "tool",
            "content": tokenizer.decode(tokens[run].tolist(), skip_special_tokens=True),
        }
        for run in verl_mask_runs(mask)
    ]


def verl_mask_runs(mask: Array) -> Sequence[Array]:
    """The positions in each run of equal values."""
    return np.split(np.arange(len(mask)), np.flatnonzero(np.diff(mask)) + 1)


def verl_own_runs(mask: Array) -> Sequence[Array]:
    return [run for run in verl_mask_runs(mask) if mask[run].all()]


def verl_messages_by_text(response: str, num_turns: int | None) -> list[Fields]:
    """`compute_score` gets no mask. Where no tool ran, the policy wrote all of the response."""
    has_tool_turns = (num_turns or 0) > VERL_SINGLE_TURN
    texts = re.split(HERMES_TOOL_TURN, response) if has_tool_turns else [response]
    return [
        {"role": "tool" if at % 2 else "assistant", "content": text}
        for at, text in enumerate(texts)
    ]
