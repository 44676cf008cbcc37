"""How a batch's tokens fall into steps, its steps into episodes, and those into groups."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from .arrays import Array, Arrays, Runs
from .levels import BATCH, EPISODE, STEP, TOKEN, Level


def place_of(episode: int, step: int | None = None, token: int | None = None) -> str:
    path = "" if step is None else f", steps[{step}]"
    path += "" if token is None else f".tokens[{token}]"
    return f"episode {episode + 1} (index {episode}){path}"


class Shape:
    """A column holds its elements in order, and may end in padding."""

    def __init__(
        self,
        arrays: Arrays,
        starts: Mapping[Level, Array],
        lengths: Mapping[Level, int],
        index_of: Callable[[int], int],
        longest: Mapping[Level, int] | None = None,
    ) -> None:
        """
        `starts` has, for each level, where each unit of the level above starts in it. `index_of`
        gives an episode's index among the caller's, and `longest` bounds the length of one.
        """
        self.arrays = arrays
        self.starts = starts
        self.lengths = {BATCH: 1, **lengths}
        self.index_of = index_of
        self.longest = longest or lengths
        self.known: dict[tuple[Level, Level], Runs] = {}

    def bounds(self, coarse: Level, fine: Level) -> Array:
        bounds = self.starts[Level(coarse + 1)]
        for level in range(coarse + 2, fine + 1):
            bounds = self.starts[Level(level)][bounds]
        return bounds

    def runs(self, coarse: Level, fine: Level) -> Runs:
        if (coarse, fine) not in self.known:
            runs = self.arrays.runs(self.bounds(coarse, fine), self.lengths[fine])
            self.known[coarse, fine] = runs
        return self.known[coarse, fine]

    def spread(self, column: Array, coarse: Level, fine: Level) -> Array:
        """Repeats each value for the elements of its unit."""
        if coarse == fine:
            return column
        if coarse == BATCH:
            return self.arrays.xp.broadcast_to(column, (self.lengths[fine],))
        return column[self.runs(coarse, fine).owners]

    def live(self, level: Level) -> Array:
        """Which elements are no padding."""
        end = 1 if level == BATCH else self.bounds(BATCH, level)[1:]
        return self.arrays.arange(self.lengths[level]) < end

    def episode_of(self, level: Level, index: int) -> int:
        """A group or the batch goes by its first episode."""
        if level == EPISODE:
            return index
        if level < EPISODE:
            return int(self.bounds(level, EPISODE)[index])
        return int(self.runs(EPISODE, level).owners[index])

    def place(self, level: Level, index: int) -> str:
        episode = self.episode_of(level, index)
        if level <= EPISODE:
            return place_of(self.index_of(episode))
        step = int(self.runs(STEP, TOKEN).owners[index]) if level == TOKEN else index
        token = index - int(self.starts[TOKEN][step]) if level == TOKEN else None
        return place_of(self.index_of(episode), step - int(self.starts[STEP][episode]), token)
