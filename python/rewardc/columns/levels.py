"""The levels of a batch. A value has one element per batch, group, episode, step or token."""

from enum import IntEnum


class Level(IntEnum):
    BATCH = 0
    GROUP = 1
    EPISODE = 2
    STEP = 3
    TOKEN = 4

    def __str__(self) -> str:
        return self.name.lower()


BATCH = Level.BATCH
GROUP = Level.GROUP
EPISODE = Level.EPISODE
STEP = Level.STEP
TOKEN = Level.TOKEN
