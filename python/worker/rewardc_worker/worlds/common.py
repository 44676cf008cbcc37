"""What the shipped worlds share."""

import shutil
from collections.abc import Sequence
from typing import TypeVar

from ..protocol import Json, Refusal

Task = TypeVar("Task")
Reset = tuple[str, Json]
Step = tuple[str, float, bool, bool, Json]

WARMUP_TASKS = 32


def spread(tasks: Sequence[Task], most: int) -> list[Task]:
    """At most so many, evenly from all over, so that each kind keeps its share."""
    count = min(most, len(tasks))
    return [tasks[place * len(tasks) // count] for place in range(count)]


def splits_of(train: Sequence[Task], tasks: int, tests: int, **others: Sequence[Task]) -> Json:
    kept = spread(train, tasks)
    held_out = {name: spread(found, tests) for name, found in others.items() if found}
    return {"train": kept, "warmup": spread(kept, min(WARMUP_TASKS, tests)), **held_out}


def expect_java() -> None:
    if not shutil.which("java"):
        raise Refusal("this environment needs Java, and there is no `java` on the PATH")
