"""One episode as JSON has it: where its steps and tokens are, and where a field's values stand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from .cells import NOT_THERE, field_of, is_absent, plain, read_count
from .errors import BadRecord, BadValue, show
from .levels import STEP, TOKEN, Level

Fields: TypeAlias = Mapping[str, Any]

# The most steps, and the most tokens, in one episode.
MAX_EPISODE_LENGTH = 10_000_000


class Lookup(NamedTuple):
    """How a field is found in an episode, a step or a token."""

    name: str
    level: Level
    kind: str
    find: Callable[[Fields, str], Any] = field_of

    @property
    def may_be_array(self) -> bool:
        """Whether one array on the episode may serve all steps."""
        return self.level == STEP and self.kind not in ("list", "logits")


class Record:
    def __init__(self, fields: Fields, step_arrays: Sequence[Lookup], reads_steps: bool) -> None:
        self.fields = fields
        self.listed = listed_steps(fields) if reads_steps else None
        count, witness = None if self.listed is None else len(self.listed), "steps"
        for name, _, _, find in step_arrays:
            array = find(fields, name)
            if not isinstance(array, list):
                continue
            if count not in (None, len(array)):
                raise BadRecord(f"`{witness}` has {count} steps, but `{name}` has {len(array)}")
            count, witness = len(array), name
        self.step_count = 1 if count is None else count

    def step(self, index: int) -> Fields:
        """An episode with one step and no `steps` holds that step's fields itself."""
        if self.listed is not None:
            return self.listed[index]
        return self.fields if self.step_count == 1 else {}

    def each(self, lookup: Lookup) -> Iterator[tuple[Any, Fields, tuple[int, ...]]]:
        """Each value of a field, with what holds it and the way there."""
        name, level, _, find = lookup
        if level == STEP:
            yield from self.each_step(lookup)
        elif level == TOKEN:
            for step, count in enumerate(self.token_counts()):
                tokens = field_of(self.step(step), "tokens")
                for token, holder in enumerate(
                    tokens if isinstance(tokens, list) else [{}] * count
                ):
                    yield find(holder, name), holder, (step, token)
        else:
            yield find(self.fields, name), self.fields, ()

    def each_step(self, lookup: Lookup) -> Iterator[tuple[Any, Fields, tuple[int, ...]]]:
        name, _, _, find = lookup
        array = find(self.fields, name)
        is_array = lookup.may_be_array and isinstance(array, list)
        if not is_array and self.listed is None and self.step_count > 1 and not is_absent(array):
            raise BadRecord(f"`{name}` has one value, but the episode has {self.step_count} steps")
        for step in range(self.step_count):
            holder = self.step(step)
            raw = NOT_THERE if is_array and self.listed is None else find(holder, name)
            yield plain(array[step]) if is_array and raw is NOT_THERE else raw, holder, (step,)

    def episode_tokens(self) -> int:
        """The count that an episode reports beside its steps, or else that of its steps."""
        steps = listed_steps(self.fields) if is_absent(field_of(self.fields, "tokens")) else None
        if steps is None:
            return count_tokens(self.fields)
        return sum(count_tokens(fields, step) for step, fields in enumerate(steps))

    def token_counts(self) -> list[int]:
        if self.listed is None and self.step_count > 1:
            raise BadRecord(
                "the recipe needs each step's `tokens`, which takes the form with `steps`"
            )
        return [count_tokens(self.step(step), step) for step in range(self.step_count)]


def objects_in(raw: Any, name: str, wanted: str, *path: int) -> list[Fields]:
    if not isinstance(raw, list):
        raise BadRecord(f"`{name}` is {show(raw)}, but should be {wanted}", *path)
    for item in raw:
        if not isinstance(item, dict | Mapping):
            raise BadRecord(f"`{name}` holds {show(item)}, but should be {wanted}", *path)
    return raw


def listed_steps(fields: Fields) -> list[Fields] | None:
    steps = field_of(fields, "steps")
    return None if is_absent(steps) else objects_in(steps, "steps", "an array of objects")


def count_tokens(fields: Fields, *path: int) -> int:
    tokens = field_of(fields, "tokens")
    if isinstance(tokens, list):
        return len(objects_in(tokens, "tokens", "a count or an array of objects", *path))
    try:
        return read_count(tokens)
    except BadValue as fault:
        raise BadRecord(
            f"the recipe needs a count of tokens, and `tokens` {fault}", *path
        ) from None
