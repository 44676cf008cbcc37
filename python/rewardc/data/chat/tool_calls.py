"""Reads the tool calls of a message, with their arguments as the same text as in Node."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from .json_fields import (
    as_chat_json,
    bad_chat_field,
    chat_field,
    first_present,
    format_chat_json,
    normalize_chat_json,
    parse_strict_json,
)
from .messages import ChatMessage, tool_parts

BUILT_IN_TOOLS = {"executable_code": "code_execution", "web_search_call": "web_search"}

TOOL_ARGUMENT_FIELDS = ("arguments", "input", "args", "parameters", "action", "code")


class RawToolCall(NamedTuple):
    """An unparsed call. It is parsed only if the recipe reads its name or its arguments."""

    raw: Any
    path: str
    # The tool's name if it is a provider's built-in tool, whose calls have no name field.
    built_in: str | None = None


class ToolCall(NamedTuple):
    name: str
    arguments: str


def tool_calls_in(message: ChatMessage) -> list[RawToolCall]:
    listed = listed_tool_calls(message.fields, message.path)
    # LangChain lists the calls that it finds in the content a second time.
    ids = [chat_field(call.raw, "id") for call in listed if isinstance(call.raw, Mapping)]
    in_content = []
    for part in tool_parts(message):
        call_id = chat_field(part.fields, first_present(part.fields, ["call_id"]) or "id")
        if part.kind == "call" and not (isinstance(call_id, str) and call_id in ids):
            in_content.append(RawToolCall(part.fields, part.path, BUILT_IN_TOOLS.get(part.type)))
    return in_content + listed


def first_tool_call(message: ChatMessage) -> ToolCall:
    calls = tool_calls_in(message)
    if not calls:
        return ToolCall("", "")
    call, path, built_in = calls[0]
    if isinstance(call, str):
        with contextlib.suppress(ValueError, RecursionError):
            call = parse_strict_json(call)
    if not isinstance(call, Mapping):
        bad_chat_field(path, calls[0].raw, "an object, or the JSON of one")
    for wrapper in ("function", "custom"):
        if isinstance(inner := chat_field(call, wrapper), Mapping):
            call, path = inner, f"{path}.{wrapper}"
            break

    # Inspect has the name in `function`.
    name = built_in or chat_field(call, first_present(call, ("name", "function")) or "name")
    if not isinstance(name, str):
        bad_chat_field(f"{path}.name", name, "a text")
    field = first_present(call, TOOL_ARGUMENT_FIELDS)
    if field is None:
        return ToolCall(name, "")
    arguments = chat_field(call, field)
    # A text that is not JSON is the model's mistake and not the rollouts', so it is kept.
    if isinstance(arguments, str):
        return ToolCall(name, normalize_chat_json(arguments))
    return ToolCall(name, format_chat_json(arguments, f"{path}.{field}"))


def listed_tool_calls(fields: Mapping[str, Any], path: str) -> list[RawToolCall]:
    """
    Returns the calls outside the content. `function_call` is OpenAI's older field for a single
    call.
    """
    listed = []
    for name in ("tool_calls", "invalid_tool_calls"):
        calls = chat_field(fields, name)
        if calls is not None and not isinstance(calls, list):
            bad_chat_field(f"{path}.{name}", calls, "an array")
        for at, raw in enumerate(calls or ()):
            listed.append(RawToolCall(as_chat_json(raw), f"{path}.{name}[{at}]"))
    single = chat_field(fields, "function_call")
    is_none = (
        first_present(single, single) is None
        if isinstance(single, Mapping)
        else single in (None, "")
    )
    return listed if listed or is_none else [RawToolCall(single, f"{path}.function_call")]
