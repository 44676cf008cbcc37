"""Notices an optional input that no record holds, since it is likely misspelt or misplaced."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from .cells import field_of
from .errors import did_you_mean, list_names
from .field_reading import LISTED_FIELDS
from .graded import Graded
from .levels import EPISODE, STEP, TOKEN, Level
from .recipes import Recipe, needs_of
from .records import Fields, Lookup
from .sources import Input
from .values import read_by

# The hints name fields of this many episodes.
SAMPLED_EPISODES = 32


def unseen_optional_inputs(
    recipe: Recipe, episodes: Sequence[Fields], is_sample: bool
) -> list[str]:
    """A sample may lack an input by chance, so there it takes a hint to raise a warning."""
    inputs = needs_of(recipe.roots()).inputs
    unseen = [
        field
        for field in inputs.values()
        if field.optional and not any(holds_input(episode, field) for episode in episodes)
    ]
    if not (unseen and episodes):
        return []
    graded = {value.field for value in read_by(recipe.roots()) if isinstance(value, Graded)}
    names = {
        level: dict.fromkeys(
            str(name)
            for episode in episodes[:SAMPLED_EPISODES]
            for holder in holders_at(episode, level)
            for name in holder
        )
        for level in (EPISODE, STEP, TOKEN)
    }
    fields = list(names[EPISODE] | names[STEP] | names[TOKEN])
    spare = [name for name in fields if name not in inputs and name not in recipe.idle_inputs]

    warnings = []
    for field in unseen:
        hint = hint_for_unseen(field.name, names, spare)
        if field not in graded and (hint or not is_sample):
            hint = hint or f"the fields there are {list_names(fields[:LISTED_FIELDS])}"
            lack = f"no {max(field.level, EPISODE)!s} has the optional input `{field.name}`"
            warnings.append(f"{lack}, so it is always missing; {hint}")
    return warnings


def hint_for_unseen(
    name: str, names: Mapping[Level, Collection[str]], spare: Sequence[str]
) -> str | None:
    for level, there in names.items():
        if name in there:
            return f"it stands on the {level!s}, so move it or declare it there"
    related = (f"did you mean `{field}`?" for field in spare if words_in(name) & words_in(field))
    return did_you_mean(name, spare) or next(related, None)


def words_in(name: str) -> set[str]:
    return set(re.findall("[a-z]{2,}", name.lower()))


def holds_input(episode: Fields, field: Input) -> bool:
    """A field that is null counts, since it shows that the name is right."""
    may_be_array = Lookup(field.name, field.level, field.kind).may_be_array
    if may_be_array and isinstance(field_of(episode, field.name), list):
        return True
    return any(field.name in holder for holder in holders_at(episode, field.level))


def holders_at(episode: Fields, level: Level) -> list[Fields]:
    """An episode without `steps` holds the fields of its step."""
    if level <= EPISODE:
        return [episode]
    listed = field_of(episode, "steps")
    steps = mappings_in(listed) if isinstance(listed, list) else [episode]
    if level == STEP:
        return steps
    return [token for step in steps for token in mappings_in(field_of(step, "tokens"))]


def mappings_in(raw: Any) -> list[Fields]:
    return [item for item in raw if isinstance(item, Mapping)] if isinstance(raw, list) else []
