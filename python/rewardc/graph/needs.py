"""Finds what a part of the graph depends on: inputs, levels and other episodes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..columns.levels import BATCH, EPISODE, Level
from .sources import Input, Summary, TokenCount
from .values import Value, reachable_values


class Needs(NamedTuple):
    """The dependencies of a set of nodes."""

    inputs: Mapping[str, Input]
    # The summaries that are read of each logits input.
    summaries: Mapping[str, set[str]]
    # The levels at which a reported token count is read.
    token_counts: set[Level]
    # The finest level of any value.
    finest: Level
    # The largest unit that one episode's result depends on: EPISODE, GROUP or BATCH.
    scope: Level


def needs_of(roots: Iterable[Value]) -> Needs:
    values = reachable_values(roots)
    inputs = {value.name: value for value in values if isinstance(value, Input)}
    summaries: dict[str, set[str]] = {}
    for value in values:
        if isinstance(value, Summary):
            inputs[value.logits.name] = value.logits
            summaries.setdefault(value.logits.name, set()).add(value.part)
    return Needs(
        inputs,
        summaries,
        token_counts={value.level for value in values if isinstance(value, TokenCount)},
        finest=max((value.operand_level for value in values), default=BATCH),
        scope=min([EPISODE, *(value.scope for value in values if value.scope is not None)]),
    )
