"""Calls a grader many times at once, whether it is sync or async."""

from __future__ import annotations

import asyncio
import inspect
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import Any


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


def call_side_by_side(function: Callable[..., Any], calls: list[list[Any]], most: int) -> list[Any]:
    """Each call gives its answer, or the exception that it raised."""

    async def finish(answer: Awaitable[Any]) -> Any:
        return await answer

    def call(arguments: list[Any]) -> Any:
        try:
            answer = function(*arguments)
            if not inspect.isawaitable(answer):
                return answer
            return asyncio.run_coroutine_threadsafe(finish(answer), grader_loop()).result()
        except Exception as failure:  # noqa: BLE001 - it counts as a missing answer
            return failure

    if min(most, len(calls)) == 1:
        return list(map(call, calls))
    with ThreadPoolExecutor(min(most, len(calls))) as pool:
        return list(pool.map(call, calls))
