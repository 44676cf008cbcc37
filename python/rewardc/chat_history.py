"""Finds the messages of a chat that the policy was given, such as few-shot examples."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .chat_json import chat_field
from .errors import BadRecord
from .message_lists import ChatMessage, chat_messages_in, chat_text, opens_with_message
from .texts import trim


class ChatLine(NamedTuple):
    role: str
    text: str
    # How many messages there are up to and including this one.
    end: int


def is_marked_as_given(message: ChatMessage) -> bool:
    """Inspect, LangChain and Mistral each mark a message of the assistant that no model wrote."""
    is_flagged = any(chat_field(message.fields, name) is True for name in ("example", "prefix"))
    return is_flagged or chat_field(message.fields, "source") in ("input", "operator")


def history_length(episode: Mapping[str, Any], source: str, messages: list[ChatMessage]) -> int:
    """How many of the first messages stand for the `prompt`, where that affects any turn."""
    prompt = episode.get("prompt")
    turn_count = sum(message.role == "assistant" for message in messages)
    if turn_count == len(messages) or not (isinstance(prompt, str) or opens_with_message(prompt)):
        return 0
    given = []
    if not isinstance(prompt, str):
        with contextlib.suppress(BadRecord):
            given = chat_messages_in(episode, "prompt")
    # A `completion` follows its prompt, unless it repeats all of it.
    holds_prompt = source != "completion"
    has_examples = any(message.role == "assistant" for message in given)
    if not has_examples and (not holds_prompt or turn_count < 2):
        return 0

    lines = chat_lines(messages)
    wanted = [ChatLine("user", trim(prompt), 1)] if isinstance(prompt, str) else chat_lines(given)
    if not any(line.role != "assistant" and line.text for line in wanted):
        return 0
    count = shared_line_count(lines, wanted)
    if count == len(wanted):
        return lines[count - 1].end
    if not holds_prompt:
        return 0

    # The last turn is the policy's, unless the whole prompt says otherwise.
    last_turn = max((at for at, line in enumerate(lines) if line.role == "assistant"), default=0)
    earlier = lines[:last_turn]
    for end in range(len(wanted), len(earlier) + 1):
        if shared_line_count(earlier[end - len(wanted) : end], wanted) == len(wanted):
            return earlier[end - 1].end
    if isinstance(prompt, str):
        count = rendered_line_count(earlier, prompt)
    return max((line.end for line in earlier[:count]), default=0)


def chat_lines(messages: Sequence[ChatMessage]) -> list[ChatLine]:
    """A template may add or drop the system message. A fault in a text is left to its reader."""
    lines = []
    for end, message in enumerate(messages, 1):
        if message.role not in ("system", "developer"):
            text = ""
            with contextlib.suppress(BadRecord):
                text = trim(chat_text(message))
            lines.append(ChatLine(message.role, text, end))
    return lines


def shared_line_count(lines: Sequence[ChatLine], wanted: Sequence[ChatLine]) -> int:
    for at, (line, other) in enumerate(zip(lines, wanted, strict=False)):
        if (line.role, line.text) != (other.role, other.text):
            return at
    return min(len(lines), len(wanted))


def rendered_line_count(lines: Sequence[ChatLine], prompt: str) -> int:
    """How many lines, up to one of the user, a chat template has written into the prompt."""
    count = start = 0
    for at, (role, text, _) in enumerate(lines):
        found = prompt.find(text, start) if text else -1
        if found < 0:
            break
        start = found + len(text)
        if role == "user":
            count = at + 1
    return count
