"""The tool calls of a chat message, with arguments that are the same text as in Node."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from .chat_json import (
    as_chat_json,
    bad_chat_field,
    chat_field,
    first_present,
    parse_strict_json,
    respell_chat_json,
    spell_chat_json,
)
from .message_lists import ChatMessage, tool_parts

BUILT_IN_TOOLS = {"executable_code": "code_execution", "web_search_call": "web_search"}

TOOL_ARGUMENT_FIELDS = ("arguments", "input", "args", "parameters", "action", "code")


class WrittenCall(NamedTuple):
    """A call as it is written. It is read only if the recipe asks for its name or its arguments."""

    raw: Any
    path: str
    # The name of a built-in tool, whose calls state none.
    built_in: str | None = None


class ToolCall(NamedTuple):
    name: str
    arguments: str


def tool_calls_in(message: ChatMessage) -> list[WrittenCall]:
    listed = listed_tool_calls(message.fields, message.path)
    # LangChain lists the calls that it finds in the content a second time.
    ids = [chat_field(call.raw, "id") for call in listed if isinstance(call.raw, Mapping)]
    in_content = []
    for part in tool_parts(message):
        call_id = chat_field(part.fields, first_present(part.fields, ["call_id"]) or "id")
        if part.kind == "call" and not (isinstance(call_id, str) and call_id in ids):
            in_content.append(WrittenCall(part.fields, part.path, BUILT_IN_TOOLS.get(part.type)))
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
    given = chat_field(call, field)
    # A text that is not JSON is the model's mistake and not the rollouts', so it is kept.
    if isinstance(given, str):
        return ToolCall(name, respell_chat_json(given))
    return ToolCall(name, spell_chat_json(given, f"{path}.{field}"))


def listed_tool_calls(fields: Mapping[str, Any], path: str) -> list[WrittenCall]:
    """The calls beside the content. `function_call` is OpenAI's older form of one."""
    listed = []
    for name in ("tool_calls", "invalid_tool_calls"):
        calls = chat_field(fields, name)
        if calls is not None and not isinstance(calls, list):
            bad_chat_field(f"{path}.{name}", calls, "an array")
        for at, raw in enumerate(calls or ()):
            listed.append(WrittenCall(as_chat_json(raw), f"{path}.{name}[{at}]"))
    single = chat_field(fields, "function_call")
    is_none = (
        first_present(single, single) is None
        if isinstance(single, Mapping)
        else single in (None, "")
    )
    return listed if listed or is_none else [WrittenCall(single, f"{path}.function_call")]
