"""
From padded tensors to columns, and back. The marked elements move to the front of a column, in the
order of their groups, and the padding goes behind them. So no length depends on a tensor's values.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import Array
from .levels import EPISODE, GROUP, STEP, TOKEN, Level
from .shapes import Shape
from .torch_arrays import TorchArrays


class Marks(NamedTuple):
    """Each has a row for each episode."""

    group: Array
    steps: Array
    # These two are None where the recipe reads no tokens.
    tokens: Array
    # For each token, the column of its step.
    token_step: Array


class Padding:
    def __init__(self, arrays: TorchArrays, marks: Marks, finest: Level) -> None:
        self.arrays = arrays
        self.marks = marks
        torch, episodes = arrays.torch, len(marks.group)
        # Groups stand in the order of their first episodes, as `first(x per batch)` expects.
        ids, by_id = torch.sort(marks.group, stable=True)
        firsts = by_id[torch.searchsorted(ids, marks.group.contiguous())]
        ids, self.order = torch.sort(firsts, stable=True)
        groups = arrays.offsets(ids[1:] != ids[:-1])[:episodes]
        starts = {
            GROUP: torch.cat([arrays.arange(1), groups[-1:] + 1]),
            EPISODE: torch.searchsorted(groups, arrays.arange(episodes + 1)),
        }
        # For each place of a padded tensor, its place in the column.
        self.places = {EPISODE: arrays.sort_order(self.order)}
        if finest >= STEP:
            self.places[STEP] = self.pack(marks.steps)
            starts[STEP] = arrays.offsets(marks.steps.sum(1)[self.order])
        if finest == TOKEN:
            self.places[TOKEN] = self.pack(marks.tokens)
            starts[TOKEN] = arrays.offsets(self.column(STEP, self.tokens_in_steps()))

        lengths = {GROUP: episodes} | {level: found.numel() for level, found in self.places.items()}
        longest = {level: length // episodes for level, length in lengths.items()}
        self.shape = Shape(arrays, starts, lengths, lambda at: int(self.order[at]), longest)

    def pack(self, mask: Array) -> Array:
        """All padding goes to the place behind the last."""
        starts = self.arrays.offsets(mask.sum(1)[self.order])[self.places[EPISODE]]
        return self.arrays.torch.where(mask, starts[:, None] + mask.cumsum(1) - 1, mask.numel())

    def tokens_in_steps(self) -> Array:
        _, steps, tokens, token_step = self.marks
        counts = self.arrays.torch.zeros_like(steps, dtype=token_step.dtype)
        return counts.scatter_add_(1, token_step.clamp(0, steps.shape[1] - 1), tokens.long())

    def stray_tokens(self) -> Array:
        """For each episode: whether a token is in no marked step, or before an earlier step's."""
        _, steps, tokens, token_step = self.marks
        known = token_step.clamp(0, steps.shape[1] - 1)
        latest = token_step.masked_fill(~tokens, 0).cummax(1).values
        is_sound = (known == token_step) & steps.gather(1, known) & (token_step == latest)
        return (tokens & ~is_sound).any(1)[self.order]

    def column(self, level: Level, padded: Array) -> Array:
        padded = self.arrays.numbers(padded)
        if level == EPISODE:
            return padded[self.order]
        column = self.arrays.full(padded.numel() + 1, 0)
        return column.scatter_(0, self.places[level].flatten(), padded.flatten())[:-1]

    def padded(self, level: Level, column: Array) -> Array:
        """With 0 for padding."""
        return self.arrays.torch.cat([column, self.arrays.full(1, 0)])[self.places[level]]
