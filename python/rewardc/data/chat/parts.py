"""Splits a message of any provider into typed parts, and reads their texts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...errors import BadRecord
from .json_fields import (
    as_chat_json,
    bad_chat_field,
    chat_field,
    first_present,
    format_chat_json,
    join_chat_texts,
)
from .part_types import PART_TYPES

# Servers repeat one thought under several of these names, so only the first is read.
THOUGHT_FIELDS = (
    "reasoning_content",
    "reasoning",
    "thinking",
    "thought",
    "reasoning_text",
    "thinking_blocks",
    "reasoning_details",
)

# How deeply parts may hold parts.
MAX_PART_NESTING = 8


class ChatPart(NamedTuple):
    type: str
    kind: str
    fields: Mapping[str, Any]
    path: str


def chat_content(fields: Mapping[str, Any], path: str) -> list[ChatPart]:
    """
    Returns the parts of a message's `content`, or of Gemini's `parts`, and then its `refusal`.
    """
    name = first_present(fields, ("content", "parts")) or "content"
    content, at = chat_field(fields, name), f"{path}.{name}"
    refusal = [chat_part_of("refusal", fields, path)] if chat_field(fields, "refusal") else []
    if isinstance(content, str):
        return [chat_part_at(content, at), *refusal]
    if content is None:
        return refusal
    if not isinstance(content, list):
        bad_chat_field(at, content, "a text or an array of parts")
    return [*(chat_part_at(raw, f"{at}[{index}]") for index, raw in enumerate(content)), *refusal]


def thought_outside_content(fields: Mapping[str, Any], path: str) -> str:
    """
    Returns the thought that a server moved to another field, or to LangChain's `additional_kwargs`.
    """
    for name in THOUGHT_FIELDS:
        if thought := chat_text_in(chat_field(fields, name), f"{path}.{name}", 0):
            return thought
    extra = chat_field(fields, "additional_kwargs")
    return (
        thought_outside_content(extra, f"{path}.additional_kwargs")
        if isinstance(extra, Mapping)
        else ""
    )


def chat_part_at(raw: Any, path: str) -> ChatPart:
    raw = as_chat_json(raw)
    if isinstance(raw, str):
        return chat_part_of("text", {"text": raw}, path)
    if not isinstance(raw, Mapping):
        bad_chat_field(path, raw, "a text or an object")
    if part := known_chat_part(raw, path):
        return part
    if (declared_type := chat_field(raw, "type")) is not None:
        bad_chat_field(f"{path}.type", declared_type, 'a known type, such as "text"')
    raise BadRecord(f"`{path}` has no `type`, and no field of a known part")


def chat_part_text(part: ChatPart, depth: int = 0) -> str:
    """Returns the text of a text or thought part, or the tool's output in a call or result part."""
    names, fields, path = PART_TYPES[part.type].fields, part.fields, part.path
    if part.kind in ("call", "result"):
        return join_chat_texts(
            tool_output_in(chat_field(fields, name), f"{path}.{name}", depth) for name in names
        )
    # Inspect keeps an encrypted thought in `reasoning`.
    for name in ("summary",) if chat_field(fields, "redacted") is True else names:
        if text := chat_text_in(chat_field(fields, name), f"{path}.{name}", depth):
            return text
    return ""


def chat_part_of(name: str, fields: Mapping[str, Any], path: str) -> ChatPart:
    # Gemini writes a thought as a text part with `thought: true`.
    is_thought = name == "text" and chat_field(fields, "thought") is True
    return ChatPart(name, "thought" if is_thought else PART_TYPES[name].kind, fields, path)


def known_chat_part(fields: Mapping[str, Any], path: str) -> ChatPart | None:
    """
    Returns None for an unknown type. Parts of Gemini and Bedrock have no `type`, and are identified
    by a field such as `toolUse`.
    """
    declared_type = chat_field(fields, "type")
    if declared_type is not None:
        is_known = isinstance(declared_type, str) and declared_type in PART_TYPES
        return chat_part_of(declared_type, fields, path) if is_known else None
    present = [key for key in fields if chat_field(fields, key) is not None]
    if not present or "text" in present:
        return chat_part_of("text", fields, path)
    parts = []
    for key in present:
        name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", str(key))
        inner = chat_field(fields, key)
        if name not in PART_TYPES or (name == "thought" and isinstance(inner, bool)):
            continue
        if isinstance(inner, Mapping) and name != "json":
            parts.append(chat_part_of(name, inner, f"{path}.{key}"))
        else:
            parts.append(chat_part_of(name, fields, path))
    return min(parts, key=lambda part: part.kind == "opaque", default=None)


def chat_text_in(raw: Any, path: str, depth: int) -> str:
    """Reads a text, which may itself be written as a part or as an array of parts."""
    if raw is None or isinstance(raw, str):
        return raw or ""
    if depth >= MAX_PART_NESTING or not isinstance(raw, Mapping | list):
        bad_chat_field(path, raw, "a text")
    if isinstance(raw, Mapping):
        return chat_part_text(chat_part_at(raw, path), depth + 1)
    parts = (chat_part_at(item, f"{path}[{at}]") for at, item in enumerate(raw))
    return "".join(chat_part_text(part, depth + 1) for part in parts)


def tool_output_in(raw: Any, path: str, depth: int) -> str:
    """A tool may return any data. Whatever is not a text or a known part is formatted as JSON."""
    if raw is None or isinstance(raw, str):
        return raw or ""
    is_list = isinstance(raw, list)
    items = [as_chat_json(item) for item in raw] if is_list else [raw]
    parts = [
        known_chat_part(item, f"{path}[{at}]" if is_list else path)
        if isinstance(item, Mapping) and (is_list or chat_field(item, "type") is not None)
        else None
        for at, item in enumerate(items)
    ]
    if depth >= MAX_PART_NESTING or (items and not any(parts)):
        return format_chat_json(raw, path)
    return join_chat_texts(
        chat_part_text(part, depth + 1) if part else format_chat_json(item, path)
        for item, part in zip(items, parts, strict=True)
    )
