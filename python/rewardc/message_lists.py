"""Reads an array of messages: who speaks in each, and what its text is."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from .chat_json import as_chat_json, bad_chat_field, chat_field, first_present, join_chat_texts
from .chat_parts import ChatPart, chat_content, chat_part_at, chat_part_text, thought_beside
from .errors import BadRecord
from .part_types import PART_TYPES

CHAT_ROLE_ALIASES = {"model": "assistant", "ai": "assistant", "human": "user"}

# LangChain's messages have one of these as their `type`, and no `role`.
LANGCHAIN_TYPES = ("system", "human", "ai", "tool", "function")

ROLE_OF_PART = {"thought": "assistant", "call": "assistant", "result": "tool"}

# A message that has none of the usual fields must not hide its text in one of the stray ones.
USUAL_MESSAGE_FIELDS = ("content", "parts", "tool_calls", "function_call")
STRAY_MESSAGE_FIELDS = ("text", "value", "message", "contents", "output", "response", "body")


class ChatItem(NamedTuple):
    fields: Mapping[str, Any]
    path: str
    # Whether it is a part that stands outside any message.
    is_part: bool


class ChatMessage(NamedTuple):
    # `assistant` and `user` stand for their other names too.
    role: str
    fields: Mapping[str, Any]
    # As in `completion[2]`.
    path: str
    # OpenAI's Responses API writes one turn as several items. Any other message is one item.
    items: list[ChatItem]


def opens_with_message(raw: Any) -> bool:
    listed = as_chat_json(raw)
    opening = as_chat_json(listed[0]) if isinstance(listed, list) and listed else None
    if not isinstance(opening, Mapping):
        return False
    if "role" in opening:
        return True
    fields, _ = unwrap_message(opening, "")
    stated = chat_field(fields, "type")
    is_langchain = stated in LANGCHAIN_TYPES and "content" in fields
    return is_langchain or stated in ("reasoning", "function_call")


def chat_messages_in(episode: Mapping[str, Any], source: str) -> list[ChatMessage]:
    messages: list[ChatMessage] = []
    for index, raw in enumerate(map(as_chat_json, chat_field(episode, source))):
        if not isinstance(raw, Mapping):
            bad_chat_field(f"{source}[{index}]", raw, "a message: an object with a `role`")
        fields, path = unwrap_message(raw, f"{source}[{index}]")
        role, is_part = speaker_of(fields, path)
        item = ChatItem(fields, path, is_part)
        follows_turn = messages and messages[-1].role == role == "assistant"
        if follows_turn and (is_part or messages[-1].items[-1].is_part):
            messages[-1].items.append(item)
        else:
            messages.append(ChatMessage(role, fields, path, [item]))
    return messages


def plain_chat_text(message: ChatMessage) -> str | None:
    """The content of a message that is one text and has no other parts, as most are."""
    content, refusal = message.fields.get("content"), chat_field(message.fields, "refusal")
    is_whole = len(message.items) == 1 and not message.items[0].is_part
    return content if is_whole and isinstance(content, str) and not refusal else None


def tool_parts(message: ChatMessage) -> list[ChatPart]:
    """The calls and results among the parts."""
    if plain_chat_text(message) is not None:
        return []
    return [part for part in chat_parts(message) if part.kind in ("call", "result")]


def chat_parts(message: ChatMessage) -> list[ChatPart]:
    parts = []
    for fields, path, is_part in message.items:
        if is_part:
            parts.append(chat_part_at(fields, path))
        else:
            expect_no_stray_text(fields, path)
            parts += chat_content(fields, path)
    return parts


def chat_text(message: ChatMessage) -> str:
    """Without thoughts. The output of tools is part of any message but the assistant's."""
    if (plain_text := plain_chat_text(message)) is not None:
        return plain_text
    lines = [""]
    for part in chat_parts(message):
        if part.kind == "text":
            lines[-1] += chat_part_text(part)
        if part.kind == "result" and message.role != "assistant":
            lines += [chat_part_text(part), ""]
    return join_chat_texts(lines)


def tool_output_of(turn: ChatMessage) -> str:
    """The output of the tools that a server ran within the assistant's message."""
    return join_chat_texts(map(chat_part_text, tool_parts(turn)))


def chat_text_with_reasoning(turn: ChatMessage) -> str:
    """Texts and thoughts in the order of their writing, with each thought in `<think>` tags."""
    runs = chat_runs(turn)
    return "".join(f"<think>{text}</think>" if kind == "thought" else text for kind, text in runs)


def ends_in_thought(turn: ChatMessage) -> bool:
    return any(kind == "thought" for kind, _ in chat_runs(turn)[-1:])


def chat_runs(turn: ChatMessage) -> list[tuple[str, str]]:
    """Neighbouring parts of one kind make one run."""
    written = [
        (part.kind, text)
        for part in chat_parts(turn)
        if part.kind in ("text", "thought") and (text := chat_part_text(part))
    ]
    runs = [
        (kind, "".join(text for _, text in run))
        for kind, run in groupby(written, key=lambda pair: pair[0])
    ]
    if turn.items[0].is_part or any(kind == "thought" for kind, _ in runs):
        return runs
    thought = thought_beside(turn.fields, turn.path)
    return [("thought", thought), *runs] if thought else runs


def unwrap_message(fields: Mapping[str, Any], path: str) -> tuple[Mapping[str, Any], str]:
    """LangChain's `messages_to_dict` puts each message under `data`."""
    if chat_field(fields, "role") is None and chat_field(fields, "type") in LANGCHAIN_TYPES:
        data = chat_field(fields, "data")
        if isinstance(data, Mapping):
            return {**data, "type": fields["type"]}, f"{path}.data"
    return fields, path


def speaker_of(fields: Mapping[str, Any], path: str) -> tuple[str, bool]:
    """The role, and whether the fields are those of a part."""
    role, stated = chat_field(fields, "role"), chat_field(fields, "type")
    name = stated if role is None and stated in LANGCHAIN_TYPES else role
    if isinstance(name, str):
        return CHAT_ROLE_ALIASES.get(name, name), False
    known = PART_TYPES.get(stated) if role is None and isinstance(stated, str) else None
    if known is None or known.kind not in ROLE_OF_PART:
        bad_chat_field(f"{path}.role", role, "a text")
    return ROLE_OF_PART[known.kind], True


def expect_no_stray_text(fields: Mapping[str, Any], path: str) -> None:
    for name in () if first_present(fields, USUAL_MESSAGE_FIELDS) else STRAY_MESSAGE_FIELDS:
        if isinstance(fields.get(name), str) and fields[name]:
            raise BadRecord(f"`{path}` has `{name}`, but its text should be in `content`")
