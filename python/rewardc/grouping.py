"""Which batch and which group each episode belongs to."""

from __future__ import annotations

import json
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, TypeAlias

from .cells import MAX_SAFE_INTEGER, field_of, is_absent, is_finite_number, plain, read_count
from .errors import BadRecord, BadValue, spell_number
from .records import Fields

GroupLabel: TypeAlias = str | float | None

# The first of these that an episode has names its group. `id` names an episode, so it is not here.
GROUP_FIELDS = ("group", "uid", "group_id", "task_id", "example_id")


class Group(NamedTuple):
    label: GroupLabel
    # The indexes of its episodes.
    members: list[int]


class Grouping:
    def __init__(self) -> None:
        # By training step, and then by whatever tells the groups apart.
        self.batches: dict[int | None, dict[Hashable, Group]] = {}
        self.prompts = 0

    def add(self, index: int, episode: Fields) -> None:
        groups = self.batches.setdefault(train_step_of(episode), {})
        label = group_name_of(episode)
        prompt = field_of(episode, "prompt")
        if label is not None:
            key = label
        elif is_absent(prompt):
            key = ("alone", index)
        else:
            # Tasks may share a prompt and differ only in the answer.
            key = (spell_key("prompt", prompt), spell_key("answer", answer_of(episode)))
            if key not in groups:
                label, self.prompts = f"prompt {self.prompts}", self.prompts + 1
        groups.setdefault(key, Group(label, [])).members.append(index)


def train_step_of(episode: Fields) -> int | None:
    step = field_of(episode, "train_step")
    try:
        return None if is_absent(step) else read_count(step)
    except BadValue as fault:
        raise BadRecord(f"`train_step` {fault}") from None


def group_name_of(episode: Fields) -> GroupLabel:
    for field in GROUP_FIELDS:
        name = field_of(episode, field) if field in episode else None
        if is_absent(name):
            continue
        if isinstance(name, bool) or not isinstance(name, str | int | float):
            return spell_key(field, name)
        if isinstance(name, str) or abs(name) <= MAX_SAFE_INTEGER:
            return name
        raise BadRecord(f"`{field}` has more digits than a number keeps; put it in quotes")
    return None


def answer_of(episode: Fields) -> Any:
    answer = field_of(episode, "answer")
    if is_absent(answer):
        return None
    return spell_id(answer) if is_finite_number(answer) else answer


def spell_id(number: float) -> str:
    """A whole number that no float holds keeps its digits, so that its neighbours stay apart."""
    return spell_number(number) if float(number) == number else str(number)


def spell_key(field: str, value: Any) -> str:
    """As JSON, with the keys of objects in order."""

    def spell(raw: Any) -> str:
        raw = plain(raw)
        if isinstance(raw, Mapping):
            entries = sorted((str(key), spell(item)) for key, item in raw.items())
            return "{" + ",".join(f"{spell(key)}:{item}" for key, item in entries) + "}"
        if isinstance(raw, list):
            return "[" + ",".join(map(spell, raw)) + "]"
        if is_finite_number(raw):
            return spell_id(raw)
        return json.dumps(raw, ensure_ascii=False, default=str)

    try:
        return spell(value)
    except RecursionError:
        raise BadRecord(f"`{field}` is nested too deeply to name a group") from None
