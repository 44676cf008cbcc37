"""
SIGALRM, which only the main thread can handle. It enforces `grader_timeout` on that thread, and
some graders use it for a time limit of their own.
"""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Generator
from contextlib import contextmanager
from types import FrameType

from ..errors import GraderError
from .health import GraderHealth

# Tracing slows a call down, so only a grader's first calls are traced.
MAX_TRACED_CALLS = 64


class CallInterrupted(BaseException):
    """Ends a call that is over its time limit. A grader's `except Exception` must not catch it."""


def is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def interrupting_after(seconds: float) -> Generator[None]:
    """
    Raises `CallInterrupted` in the block after the time limit, if this is the main thread. A timer
    thread sends the signal, which leaves `signal.alarm` free for the grader.
    """
    if not (is_main_thread() and hasattr(signal, "SIGALRM")):
        yield
        return

    def interrupt(_number: int, _frame: FrameType | None) -> None:
        raise CallInterrupted

    timer = threading.Timer(
        min(seconds, threading.TIMEOUT_MAX),
        signal.pthread_kill,
        [threading.get_ident(), signal.SIGALRM],
    )
    timer.daemon = True
    previous_handler = signal.signal(signal.SIGALRM, interrupt)
    try:
        timer.start()
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGALRM, previous_handler or signal.SIG_DFL)


@contextmanager
def tracing_alarms(health: GraderHealth) -> Generator[None]:
    """
    Detects a grader that sets a SIGALRM handler off the main thread, as Math-Verify does. Python
    raises an error there, but many graders catch every exception and return 0, which hides it.
    """
    if is_main_thread() or health.calls >= MAX_TRACED_CALLS or sys.getprofile():
        yield
        return

    def trace(frame: FrameType, event: str, _argument: object) -> None:
        if event == "call" and frame.f_code is setter:
            health.uses_alarm |= frame.f_locals["signalnum"] == getattr(signal, "SIGALRM", None)

    setter = getattr(signal.signal, "__code__", None)
    sys.setprofile(trace)
    try:
        yield
    finally:
        sys.setprofile(None)


def main_thread_error(name: str) -> GraderError:
    return GraderError(
        f"the grader `{name}` sets a handler for SIGALRM, which Python allows on the main thread "
        "alone, and scoring was called on another thread\n"
        "  hint: turn the grader's own time limit off, since `grader_timeout` takes its place; "
        "with Math-Verify, pass `parsing_timeout=None` to `parse` and `timeout_seconds=None` to "
        "`verify`"
    )
