"""Turns an episode that holds chat messages into the native form, with a step for each turn."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .chat_json import as_chat_json
from .chats import Chat, chat_prompt
from .errors import BadRecord
from .message_lists import chat_text, opens_with_message
from .tool_calls import first_tool_call, tool_calls_in


class ChatNeeds(NamedTuple):
    """What a recipe can take from messages. The compiler's `chatNeedsOf` works it out."""

    # The fields that may hold the messages. The first that does is taken.
    sources: Sequence[str]
    # The inputs that messages can supply, and whether each is required.
    wanted: Mapping[str, bool]
    reads_steps: bool
    # What shows that an episode has steps of its own: an array under one of `step_arrays`, any
    # value under one of `step_values`, or one of `step_primitives` in `$given`.
    step_arrays: Sequence[str]
    step_values: Sequence[str]
    step_primitives: Sequence[str]


CHAT_EPISODE_FIELDS: Mapping[str, Callable[[Chat], str]] = {
    "completion": Chat.completion,
    "reply": lambda chat: chat_text(chat.turns[-1]) if chat.turns else "",
}

CHAT_STEP_FIELDS: Mapping[str, Callable[[Chat, int], str | int]] = {
    "action": lambda chat, step: chat_text(chat.turns[step]),
    "tool": lambda chat, step: first_tool_call(chat.turns[step]).name,
    "arguments": lambda chat, step: first_tool_call(chat.turns[step]).arguments,
    "tool_calls": lambda chat, step: len(tool_calls_in(chat.turns[step])),
    "observation": Chat.observation,
    "feedback": Chat.feedback,
}

# For a caller that has no recipe at hand.
ALL_OF_A_CHAT = ChatNeeds(
    sources=("completion", "messages", "traj"),
    wanted=dict.fromkeys([*CHAT_EPISODE_FIELDS, *CHAT_STEP_FIELDS], False),
    reads_steps=True,
    step_arrays=tuple(CHAT_STEP_FIELDS),
    step_values=(),
    step_primitives=(),
)


def expand_messages(
    episode: Mapping[str, Any], needs: ChatNeeds = ALL_OF_A_CHAT
) -> Mapping[str, Any]:
    """Adds what the recipe needs and the episode lacks, with step-level fields as arrays.

    A `prompt` that the recipe reads becomes a text, so find the episode's group before this.
    """
    source = chat_source_of(episode, needs.sources)
    added: dict[str, Any] = {}
    if "prompt" in needs.wanted and opens_with_message(episode.get("prompt")):
        added["prompt"] = chat_prompt(episode)
    if source is not None:
        added |= fields_from_chat(episode, source, needs)
    return {**episode, **added} if added else episode


def chat_source_of(episode: Mapping[str, Any], sources: Sequence[str]) -> str | None:
    """An empty array is a chat in which nothing was said, where there is no other."""
    empty = None
    for source in sources:
        raw = episode.get(source)
        if raw is None or isinstance(raw, str):
            continue
        if opens_with_message(raw):
            return source
        if empty is None and as_chat_json(raw) == []:
            empty = source
    return empty


def fields_from_chat(episode: Mapping[str, Any], source: str, needs: ChatNeeds) -> dict[str, Any]:
    own_steps = own_steps_of(episode, needs) if needs.reads_steps else None
    lacking = [name for name in needs.wanted if name == source or not has_own_field(episode, name)]
    of_episode = [name for name in lacking if name in CHAT_EPISODE_FIELDS]
    of_steps = [name for name in lacking if name in CHAT_STEP_FIELDS]
    sets_steps = needs.reads_steps and own_steps is None
    if not (of_episode or of_steps or sets_steps):
        return {}

    chat = Chat(episode, source)
    count = len(chat.turns)
    added: dict[str, Any] = {name: CHAT_EPISODE_FIELDS[name](chat) for name in of_episode}
    # An episode of one step stands for it, with its `tokens` and its `$given`.
    if sets_steps and count != 1:
        added["steps"] = [{} for _ in range(count)]
    for name in of_steps:
        if own_steps is None or own_steps[1] == count:
            added[name] = [CHAT_STEP_FIELDS[name](chat, step) for step in range(count)]
        elif needs.wanted[name] and own_steps[1] > 0 and not has_own_field(episode, "$given"):
            witness, own_count = own_steps
            raise BadRecord(
                f"`{name}` cannot come from the messages: the number of steps is {count}"
                f" in `{source}`, but {own_count} in `{witness}`"
            )
    return added


def has_own_field(episode: Mapping[str, Any], name: str) -> bool:
    """On the episode or, unless the field is one of the episode, on any of its `steps`."""
    steps = None if name in CHAT_EPISODE_FIELDS else as_chat_json(episode.get("steps"))
    holders = [episode, *steps] if isinstance(steps, list) else [episode]
    return any(
        isinstance(holder, Mapping) and as_chat_json(holder.get(name)) is not None
        for holder in holders
    )


def own_steps_of(episode: Mapping[str, Any], needs: ChatNeeds) -> tuple[str, int] | None:
    """The field that tells how many steps the episode has without its messages, and how many."""
    given = episode.get("$given")
    primitives = [
        (key, as_chat_json(raw))
        for key, raw in (given.items() if isinstance(given, Mapping) else ())
        if str(key).rpartition(".")[2] in needs.step_primitives
    ]
    arrays = [(name, as_chat_json(episode.get(name))) for name in ("steps", *needs.step_arrays)]
    for name, raw in (*arrays, *primitives):
        if isinstance(raw, list):
            return name, len(raw)
    singles = [(name, as_chat_json(episode.get(name))) for name in ("steps", *needs.step_values)]
    return next(((name, 1) for name, raw in (*singles, *primitives) if raw is not None), None)
