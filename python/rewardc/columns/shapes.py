"""The nesting of a batch: tokens in steps, steps in episodes, and episodes in groups."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ..wording import describe_place
from .arrays import Array, ArrayBackend, Segments
from .levels import BATCH, EPISODE, STEP, TOKEN, Level


class Shape:
    """
    Maps between the columns of different levels.

    A column holds the elements of one level in order, and may end in padding. A unit is one element
    of a coarser level, such as the episode that some steps belong to.
    """

    def __init__(
        self,
        arrays: ArrayBackend,
        starts: Mapping[Level, Array],
        lengths: Mapping[Level, int],
        index_of: Callable[[int], int],
        max_length: Mapping[Level, int] | None = None,
    ) -> None:
        """
        `starts[level]` has the offset in that level at which each unit of the level above starts.
        `index_of` maps an episode's position to its index in the caller's list. `max_length[level]`
        is an upper bound on that level's elements in one episode.
        """
        self.arrays = arrays
        self.starts = starts
        self.lengths = {BATCH: 1, **lengths}
        self.index_of = index_of
        self.max_length = max_length or lengths
        self.segment_cache: dict[tuple[Level, Level], Segments] = {}

    def bounds(self, coarse: Level, fine: Level) -> Array:
        """Returns the offsets in the fine level at which the units of the coarse level start."""
        bounds = self.starts[Level(coarse + 1)]
        for level in range(coarse + 2, fine + 1):
            bounds = self.starts[Level(level)][bounds]
        return bounds

    def segments(self, coarse: Level, fine: Level) -> Segments:
        if (coarse, fine) not in self.segment_cache:
            segments = self.arrays.segments(self.bounds(coarse, fine), self.lengths[fine])
            self.segment_cache[coarse, fine] = segments
        return self.segment_cache[coarse, fine]

    def broadcast(self, column: Array, coarse: Level, fine: Level) -> Array:
        """Repeats each value of a coarse column for the fine elements of its unit."""
        if coarse == fine:
            return column
        if coarse == BATCH:
            return self.arrays.xp.broadcast_to(column, (self.lengths[fine],))
        return column[self.segments(coarse, fine).segment_ids]

    def unpadded(self, level: Level) -> Array:
        """Returns a mask that is true for the elements that are not padding."""
        end = 1 if level == BATCH else self.bounds(BATCH, level)[1:]
        return self.arrays.arange(self.lengths[level]) < end

    def episode_of(self, level: Level, index: int) -> int:
        """Returns an element's episode. For a group or the batch, this is its first episode."""
        if level == EPISODE:
            return index
        if level < EPISODE:
            return int(self.bounds(level, EPISODE)[index])
        return int(self.segments(EPISODE, level).segment_ids[index])

    def place(self, level: Level, index: int) -> str:
        """Describes an element's place in the caller's data, for an error message."""
        episode = self.episode_of(level, index)
        if level <= EPISODE:
            return describe_place(self.index_of(episode))
        step = int(self.segments(STEP, TOKEN).segment_ids[index]) if level == TOKEN else index
        token = index - int(self.starts[TOKEN][step]) if level == TOKEN else None
        return describe_place(self.index_of(episode), step - int(self.starts[STEP][episode]), token)
