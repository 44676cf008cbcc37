"""Divides a chat into the policy's turns and the messages between them. Texts are read lazily."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .history import history_length, is_marked_as_not_sampled
from .json_fields import bad_chat_field, chat_field, join_chat_texts
from .messages import (
    ChatMessage,
    chat_messages_in,
    chat_text,
    chat_text_with_reasoning,
    ends_in_thought,
    tool_output_of,
)

OTHER_CHAT_ROLES = ("system", "developer", "user", "tool", "function")

# Messages in these roles are likely the policy's, so they must not pass for the environment's.
POLICY_LIKE_ROLE = re.compile(
    "assistant|model|ai|gpt|bot|(?:tool|function)_calls?|reasoning|thinking|thought",
    re.IGNORECASE | re.ASCII,
)


class Chat:
    def __init__(self, episode: Mapping[str, Any], source: str) -> None:
        self.episode = episode
        self.turns: list[ChatMessage] = []
        # The other messages: those before each turn, and then those after the last turn.
        self.between: list[list[ChatMessage]] = [[]]
        messages = chat_messages_in(episode, source)
        history = history_length(episode, source, messages)
        for at, message in enumerate(messages):
            if (
                message.role == "assistant"
                and at >= history
                and not is_marked_as_not_sampled(message)
            ):
                self.turns.append(message)
                self.between.append([])
            else:
                self.between[-1].append(message)
        # `messages` and `traj` hold their own prompt, unless they open with a turn.
        self.follows_prompt = history == 0 if source == "completion" else not self.between[0]

        for role, _, path, _ in messages[history:]:
            is_known = role == "assistant" or role in OTHER_CHAT_ROLES
            if not is_known and (not self.turns or POLICY_LIKE_ROLE.fullmatch(role)):
                bad_chat_field(f"{path}.role", role, '"assistant" for the agent\'s turns')

    def completion(self) -> str:
        """
        Joins the turns. A thought that hit the token limit gets no closing tag, since none was
        written.
        """
        text = join_chat_texts(map(chat_text_with_reasoning, self.turns))
        if not self.turns:
            return text
        last = self.turns[-1]
        is_open = any(map(hit_token_limit, (self.episode, last.fields))) and ends_in_thought(last)
        return text.removesuffix("</think>") if is_open else text

    def observation(self, step: int) -> str:
        if step > 0:
            return self.feedback(step - 1)
        prompt = chat_prompt(self.episode) if self.follows_prompt else ""
        return join_chat_texts([prompt, *map(chat_text, self.between[0])])

    def feedback(self, step: int) -> str:
        output = tool_output_of(self.turns[step])
        return join_chat_texts([output, *map(chat_text, self.between[step + 1])])


def chat_prompt(episode: Mapping[str, Any]) -> str:
    prompt = chat_field(episode, "prompt")
    if prompt is None or isinstance(prompt, str):
        return prompt or ""
    if not isinstance(prompt, list):
        bad_chat_field("prompt", prompt, "a text or an array of messages")
    return join_chat_texts(map(chat_text, chat_messages_in(episode, "prompt")))


def hit_token_limit(container: Mapping[str, Any]) -> bool:
    return (
        chat_field(container, "finish_reason") == "length"
        or chat_field(container, "stop_reason") == "max_tokens"
    )
