"""Calls come on standard input, and replies leave on a descriptor that no library prints to."""

import importlib
import inspect
import json
import os
import select
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

KINDS = {"environment": "rewardc_worker.games", "model": "rewardc_worker.language.model"}


class Refusal(Exception):
    """The user's mistake, and perhaps a hint. It is told as it is."""


def with_options(make: Callable[..., Any], options: Json) -> Any:
    known = list(inspect.signature(make).parameters)
    for name in options.keys() - known:
        hint = f"its options are {', '.join(known)}" if known else "it has none"
        raise Refusal(f"there is no option `{name}`", hint)
    return make(**options)


def expect_whole(least: int, **values: object) -> None:
    for name, value in values.items():
        if type(value) is not int or value < least:
            raise Refusal(f"`{name}` is {value}, but should be a whole number from {least}")


def end_with_caller(replies: int) -> None:
    """Kills this group once standard input hangs up.

    That takes a process, since a thread would wait for a hung library to release the interpreter.
    """
    leader = os.getpid()
    if os.fork() > 0:
        return
    try:
        for descriptor in (replies, 2):
            os.close(descriptor)
        hanging_up = select.poll()
        hanging_up.register(0, select.POLLHUP)
        hanging_up.poll()
        os.killpg(leader, signal.SIGKILL)
    finally:
        os._exit(0)


def take_calls() -> int:
    """Code that reads standard input, or a program that it starts, must not get the calls."""
    calls = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return calls


def error_of(error: BaseException) -> Json:
    if isinstance(error, Refusal):
        return dict(zip(("error", "hint"), error.args, strict=False))
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "site-packages" not in frame.filename]
    place = [frame for frame in own if not frame.filename.startswith("<")][-1]
    reply = {
        "error": f"{type(error).__name__}: {error}".removesuffix(": "),
        "place": f"{place.filename}:{place.lineno}",
    }
    if isinstance(error, ModuleNotFoundError):
        return {**reply, "lacks": error.name}
    return {**reply, "isOutOfMemory": is_out_of_memory(error)}


def is_out_of_memory(error: BaseException) -> bool:
    words = ("out of memory", "can't allocate memory", "OutOfMemoryError")
    return isinstance(error, MemoryError) or any(word in str(error) for word in words)


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays, as environments report them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")


def serve() -> None:
    descriptor = int(sys.argv[1])
    os.set_inheritable(descriptor, False)
    end_with_caller(descriptor)
    served = None
    with open(take_calls(), "rb") as calls, open(descriptor, "w") as replies:
        for line in calls:
            arguments = json.loads(line)
            call = arguments.pop("call")
            try:
                if call == "open":
                    served = importlib.import_module(KINDS[arguments.pop("kind")]).Served(
                        **arguments
                    )
                    result = served.describe()
                else:
                    result = getattr(served, call)(**arguments)
                reply = json.dumps({"result": result}, allow_nan=False, default=plain)
            except (Exception, SystemExit) as error:  # noqa: BLE001 - Node tells the user.
                reply = json.dumps(error_of(error))
            print(reply, file=replies, flush=True)
