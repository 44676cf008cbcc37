"""Tells a grader that fails now and then from one that is broken."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from .batches import Graders
from .errors import GraderError

# A grader is broken after this many failures without one answer, or this many failures in a row.
FAILURES_AT_START = 8
FAILURES_IN_A_ROW = 32


class GraderHealth:
    """A grader's record in this process. It outlives a call of `score`, which may be one reply."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.calls = self.failures_in_a_row = 0
        self.last_failure: BaseException | None = None
        self.uses_alarm = False
        self.open_calls: set[Future[None]] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process starts with a clean record."""
        return type(self), (self.name,)

    def begin(self) -> Future[None]:
        call: Future[None] = Future()
        self.open_calls.add(call)
        return call

    def end(self, call: Future[None]) -> None:
        self.open_calls.remove(call)
        call.set_result(None)

    def record(self, answer: Any) -> None:
        self.calls += 1
        self.last_failure = answer if isinstance(answer, BaseException) else None
        self.failures_in_a_row = 0 if self.last_failure is None else self.failures_in_a_row + 1

    def has_only_failed(self) -> bool:
        return 0 < self.calls == self.failures_in_a_row

    def is_broken(self) -> bool:
        limit = FAILURES_AT_START if self.has_only_failed() else FAILURES_IN_A_ROW
        return self.failures_in_a_row >= limit

    def expect_working(self, answer: Any) -> None:
        """Failures tend to be quicker than answers, so other threads' open calls are awaited."""
        if isinstance(answer, BaseException) and self.is_broken():
            wait(self.open_calls.copy())
            if self.is_broken():
                raise self.error() from None

    def error(self) -> GraderError:
        """The message holds the traceback, which Ray and trainers' logs would otherwise lose."""
        count = self.failures_in_a_row
        calls = "its only call" if count == 1 else f"all of its {count} calls"
        extent = f"in {calls}" if self.has_only_failed() else f"{count} times in a row"
        trace = "".join(traceback.format_exception(self.last_failure)).rstrip()
        return GraderError(f"the grader `{self.name}` failed {extent}, last with:\n\n{trace}")


GRADER_HEALTH: dict[tuple[str, str], GraderHealth] = {}


def health_of(name: str, function: Callable[..., Any]) -> GraderHealth:
    """The key is the function's name, since a caller may make a new closure for each batch."""
    named = function if hasattr(function, "__qualname__") else type(function)
    key = name, f"{getattr(named, '__module__', None)}.{named.__qualname__}"
    return GRADER_HEALTH.get(key) or GRADER_HEALTH.setdefault(key, GraderHealth(name))


def expect_graders_worked(graders: Graders) -> None:
    """For the end of a run, which may be too short to reach the limits above."""
    for name, function in graders.items():
        if (health := health_of(name, function)).has_only_failed():
            raise health.error() from None
