"""The tool calls of a chat message, with arguments that are the same text as in Node."""

from __future__ import annotations

import contextlib
import json
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from .errors import BadRecord, show, spell_number

MAX_ARGUMENTS_DEPTH = 64


class ToolCall(NamedTuple):
    name: str
    arguments: str


def bad_chat_field(path: str, raw: Any, wanted: str) -> NoReturn:
    found = "missing" if raw is None else show(raw)
    raise BadRecord(f"`{path}` is {found}, but should be {wanted}")


def as_chat_json(raw: Any) -> Any:
    """Clients hand over pydantic models, and data frames NumPy's arrays and NaN for null."""
    if isinstance(raw, np.ndarray | np.generic):
        raw = raw.tolist()
    if isinstance(raw, float):
        return None if math.isnan(raw) else raw
    if isinstance(raw, tuple):
        return list(raw)
    return raw.model_dump() if hasattr(raw, "model_dump") else raw


def tool_calls_in(message: Mapping[str, Any], path: str) -> list[Any]:
    calls = as_chat_json(message.get("tool_calls"))
    if calls is not None and not isinstance(calls, list):
        bad_chat_field(f"{path}.tool_calls", calls, "an array")
    return calls or []


def first_tool_call(message: Mapping[str, Any], path: str) -> ToolCall:
    calls = tool_calls_in(message, path)
    if not calls:
        return ToolCall("", "")
    path += ".tool_calls[0]"
    call = as_chat_json(calls[0])
    if isinstance(call, str):
        with contextlib.suppress(ValueError, RecursionError):
            call = parse_strict_json(call)
    if not isinstance(call, Mapping):
        bad_chat_field(path, calls[0], "an object, or the JSON of one")
    if isinstance(function := as_chat_json(call.get("function")), Mapping):
        call, path = function, f"{path}.function"

    name = call.get("name")
    if not isinstance(name, str):
        bad_chat_field(f"{path}.name", name, "a text")
    return ToolCall(name, spell_tool_arguments(as_chat_json(call.get("arguments")), path))


def spell_tool_arguments(arguments: Any, path: str) -> str:
    """A text that is not JSON is the model's mistake and not the rollouts', so it is kept."""
    if arguments is None:
        return ""
    try:
        parsed = parse_strict_json(arguments) if isinstance(arguments, str) else arguments
        return spell_sorted_json(parsed, MAX_ARGUMENTS_DEPTH)
    except (ValueError, RecursionError):
        if isinstance(arguments, str):
            return arguments
    raise BadRecord(f"`{path}.arguments` is nested too deeply, or holds what JSON cannot")


def parse_strict_json(written: str) -> Any:
    """As `JSON.parse` does, every number is a float. `int` refuses NaN and Infinity."""
    return json.loads(written, parse_int=float, parse_constant=int)


def spell_sorted_json(raw: Any, depth: int) -> str:
    """Without spaces, and with keys in the order of their UTF-16 units."""
    raw = as_chat_json(raw)
    if isinstance(raw, str):
        return spell_json_text(raw)
    if raw is None or isinstance(raw, bool):
        return json.dumps(raw)
    if isinstance(raw, int | float):
        # Halfway from the largest float to 2 ** 1024, whole numbers begin to round to infinity.
        return spell_number(float(raw)) if abs(raw) < 2**1024 - 2**970 else "null"
    if isinstance(raw, list) and depth > 0:
        return "[" + ",".join(spell_sorted_json(item, depth - 1) for item in raw) + "]"
    if isinstance(raw, Mapping) and depth > 0:
        keys = sorted(raw, key=lambda key: str(key).encode("utf-16-be", "surrogatepass"))
        pairs = (
            f"{spell_json_text(str(key))}:{spell_sorted_json(raw[key], depth - 1)}" for key in keys
        )
        return "{" + ",".join(pairs) + "}"
    raise ValueError("not JSON")


def spell_json_text(raw: str) -> str:
    """Beyond ASCII, only half of a surrogate pair is escaped."""
    if raw.isascii():
        return json.dumps(raw, ensure_ascii=False)
    paired = raw.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")
    spelled = json.dumps(paired, ensure_ascii=False)
    return re.sub(r"[\ud800-\udfff]", lambda half: f"\\u{ord(half[0]):04x}", spelled)
