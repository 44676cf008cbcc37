"""What the shipped environments share."""

import shutil
from collections.abc import Sequence
from typing import TypeVar

from ..protocol import Json, UserError

Task = TypeVar("Task")
Reset = tuple[str, Json]
Step = tuple[str, float, bool, bool, Json]

WARMUP_TASKS = 32
#: `progress` adds up to the best `score`, which each environment keeps within [0, 1].
MAX_TOTALS = {"progress": 1}


def subsample(tasks: Sequence[Task], limit: int) -> list[Task]:
    """Picks at most `limit` evenly spaced tasks, so that each kind of task keeps its share."""
    count = min(limit, len(tasks))
    return [tasks[index * len(tasks) // count] for index in range(count)]


def splits_of(train: Sequence[Task], tasks: int, tests: int, **others: Sequence[Task]) -> Json:
    kept = subsample(train, tasks)
    held_out = {name: subsample(split, tests) for name, split in others.items() if split}
    return {"train": kept, "warmup": subsample(kept, min(WARMUP_TASKS, tests)), **held_out}


def expect_java() -> None:
    if not shutil.which("java"):
        raise UserError("this environment needs Java, and there is no `java` on the PATH")
