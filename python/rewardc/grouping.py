"""Which batch and which group each episode belongs to."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, TypeAlias

from .cells import MAX_SAFE_INTEGER, field_of, is_absent, is_finite_number, plain, read_count
from .errors import BadRecord, BadValue, spell_number
from .records import Fields

GroupLabel: TypeAlias = str | float | None

# The first of these that an episode has names its group. `id` names an episode, so it is not here.
GROUP_FIELDS = ("group", "uid", "group_id", "task_id", "example_id")

# In an episode that has no `train_step` field, the first of these tells the training steps apart.
STEP_FIELDS = ("global_step", "global_steps", "training_step", "step")

# The first of these that an episode has is its reference, if it also has a reply to compare.
REFERENCE_FIELDS = ("answer", "answers", "ground_truth")
REPLY_FIELDS = ("completion", "reply", "response", "output", "messages", "traj")

# verl's `uid` for one row, `{uuid}_{rollout}_{sample}`. The uuid names the group.
VERL_ROW_KEY = r"([0-9a-f-]{36}|[0-9a-f]{32})_[0-9]+_[0-9]+"


class Group(NamedTuple):
    label: GroupLabel
    # The indexes of its episodes.
    members: list[int]


class Grouping:
    def __init__(self) -> None:
        # By training step and run, and then by whatever tells the groups apart.
        self.batches: dict[tuple[int | None, Hashable], dict[Hashable, Group]] = {}
        self.prompts = 0
        # For each name of a task, the first reference that one of its episodes had.
        self.first_references: dict[Hashable, str] = {}

    def add(self, index: int, episode: Fields) -> None:
        batch = (train_step_of(episode), run_and_step_of(episode))
        groups = self.batches.setdefault(batch, {})
        field = first_field_held(episode, GROUP_FIELDS)
        prompt = field_of(episode, "prompt")
        label = None
        if field is not None:
            label = group_name_in(field, field_of(episode, field))
            key = label
            # Two runs or data sets may number their tasks alike.
            reference = "" if field == "group" else spell_reference(episode)
            if reference and reference != self.first_references.setdefault((batch, key), reference):
                key = ("namesake", label, reference)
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


def first_field_held(episode: Fields, fields: tuple[str, ...]) -> str | None:
    for field in fields:
        if field in episode and not is_absent(field_of(episode, field)):
            return field
    return None


def run_and_step_of(episode: Fields) -> tuple[str | None, float | None]:
    """The episode's run, and its training step where another field than `train_step` holds that."""
    run = field_of(episode, "train_run")
    spelled = None if is_absent(run) else spell_key("train_run", run)
    if "train_step" not in episode:
        for field in STEP_FIELDS:
            step = field_of(episode, field) if field in episode else None
            if step is not None and is_finite_number(step) and step == int(step):
                return spelled, step
    return spelled, None


def spell_reference(episode: Fields) -> str:
    """An empty text where the episode has none."""
    field = first_field_held(episode, REFERENCE_FIELDS)
    if field is None or first_field_held(episode, REPLY_FIELDS) is None:
        return ""
    reference = field_of(episode, field)
    if not isinstance(reference, str):
        return spell_key(field, reference)
    # pandas writes the whole numbers of some columns with a point.
    return reference.strip().removesuffix(".0")


def group_name_in(field: str, name: Any) -> str | float:
    if isinstance(name, str):
        row_key = field == "uid" and re.fullmatch(VERL_ROW_KEY, name)
        return row_key[1] if row_key else name
    if isinstance(name, bool) or not isinstance(name, int | float):
        return spell_key(field, name)
    if abs(name) <= MAX_SAFE_INTEGER:
        return name
    raise BadRecord(f"`{field}` has more digits than a number keeps; put it in quotes")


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
