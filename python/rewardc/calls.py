"""Calls a grader, sync or async, many times at once and with a time limit for each call."""

from __future__ import annotations

import asyncio
import inspect
import os
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from types import ModuleType
from typing import Any

from .alarms import (
    CallInterrupted,
    interrupting_after,
    is_main_thread,
    needs_main_thread,
    tracing_alarms,
)
from .batches import Settings
from .grader_health import GraderHealth, health_of


def call_grader(
    name: str, function: Callable[..., Any], calls: list[list[Any]], settings: Settings
) -> list[Any]:
    """Each call gives its answer, or the exception that it raised."""
    health = health_of(name, function)
    if settings.concurrency > 1 and not health.uses_alarm:
        answers = GraderThreads(function, health, settings).run(calls)
        if not health.uses_alarm:
            return answers
    if health.uses_alarm and not is_main_thread():
        raise needs_main_thread(name)
    return [call_here(function, arguments, health, settings.grader_timeout) for arguments in calls]


def call_here(
    function: Callable[..., Any], arguments: list[Any], health: GraderHealth, timeout: float
) -> Any:
    try:
        with interrupting_after(timeout):
            answer = call_once(function, arguments, health, timeout)
    except CallInterrupted:
        answer = timed_out(timeout)
    if health.uses_alarm and not is_main_thread():
        raise needs_main_thread(health.name)
    health.record(answer)
    health.expect_working(answer)
    return answer


class GraderThreads:
    """Runs calls on daemon threads, so that a hung call holds up neither Ctrl-C nor the exit."""

    def __init__(
        self, function: Callable[..., Any], health: GraderHealth, settings: Settings
    ) -> None:
        self.function = function
        self.health = health
        self.concurrency = settings.concurrency
        self.timeout = settings.grader_timeout
        self.jobs: queue.SimpleQueue[tuple[int, list[Any]] | None] = queue.SimpleQueue()
        self.results: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        # The open calls by their index, the oldest first, each with its deadline and its end.
        self.open: dict[int, tuple[float, Future[None]]] = {}
        self.threads = self.idle_threads = 0

    def run(self, calls: list[list[Any]]) -> list[Any]:
        """Gives up on the remaining calls if the grader turns out to need the main thread."""
        waiting, answers = deque(enumerate(calls)), [None] * len(calls)
        try:
            while (waiting or self.open) and not self.health.uses_alarm:
                # A grader that looks broken gets no new calls until the open ones have settled.
                is_held = bool(self.open) and self.health.is_broken()
                while waiting and len(self.open) < self.concurrency and not is_held:
                    self.start(*waiting.popleft())
                index, answer = self.next_result()
                answers[index] = answer
                if not self.health.uses_alarm:
                    self.health.record(answer)
                self.health.end(self.open.pop(index)[1])
                if not self.open and not self.health.uses_alarm:
                    self.health.expect_working(answer)
        finally:
            for _, call in self.open.values():
                self.health.end(call)
            for _ in range(self.threads):
                self.jobs.put(None)
        return answers

    def start(self, index: int, arguments: list[Any]) -> None:
        if self.idle_threads:
            self.idle_threads -= 1
        else:
            self.threads += 1
            threading.Thread(target=self.work, daemon=True).start()
        self.open[index] = (time.monotonic() + self.timeout, self.health.begin())
        self.jobs.put((index, arguments))

    def work(self) -> None:
        for index, arguments in iter(self.jobs.get, None):
            try:
                answer = call_once(self.function, arguments, self.health, self.timeout)
            except BaseException as stop:  # noqa: BLE001 - the caller's thread raises it again
                answer = stop
            self.results.put((index, answer))

    def next_result(self) -> tuple[int, Any]:
        """The next answer of an open call, or the oldest call's timeout. It drops late answers."""
        oldest, (deadline, _) = next(iter(self.open.items()))
        while True:
            wait = min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX)
            try:
                index, answer = self.results.get(timeout=wait)
            except queue.Empty:
                return oldest, timed_out(self.timeout)
            self.idle_threads += 1
            if isinstance(answer, SystemExit | KeyboardInterrupt):
                raise answer
            if index in self.open:
                return index, answer


def call_once(
    function: Callable[..., Any], arguments: list[Any], health: GraderHealth, timeout: float
) -> Any:
    async def finish(answer: Awaitable[Any]) -> Any:
        task = asyncio.ensure_future(answer)
        await asyncio.wait([task], timeout=min(timeout, threading.TIMEOUT_MAX))
        return timed_out(timeout) if task.cancel() else task.result()

    try:
        with tracing_alarms(health):
            answer = function(*arguments)
        if not inspect.isawaitable(answer):
            return answer
        return asyncio.run_coroutine_threadsafe(finish(answer), grader_loop()).result()
    except (CallInterrupted, SystemExit, KeyboardInterrupt):
        raise
    except BaseException as failure:  # noqa: BLE001 - it counts as a missing answer
        return failure


def timed_out(timeout: float) -> TimeoutError:
    return TimeoutError(f"no answer within the time limit of {timeout:g} s")


def grader_loop() -> asyncio.AbstractEventLoop:
    """
    One for the life of the process, because a grader's clients are tied to the loop that they first
    ran on. It is not kept in a global of this file, which has to stay fit for pickling.
    """
    home = vars(sys.modules.setdefault("rewardc_loops", ModuleType("rewardc_loops")))
    key = f"loop_{os.getpid()}"
    with home.setdefault(f"lock_{os.getpid()}", threading.Lock()):
        if key not in home:
            home[key] = asyncio.new_event_loop()
            threading.Thread(target=home[key].run_forever, daemon=True).start()
    return home[key]
