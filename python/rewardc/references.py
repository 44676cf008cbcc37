"""Notices references that no reply can match, since their zeros look like wrong replies'."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from .cells import field_of, is_absent, plain_texts
from .errors import refuse
from .records import Fields
from .shapes import place_of
from .stored_lists import list_stored_in
from .texts import trim

# What to say of each flaw, and a hint.
REFERENCE_FLAWS = {
    "empty": (
        "is empty",
        "check which field holds the references; if a task may have none, end the type in `?`",
    ),
    "list": (
        "holds a list of texts",
        "declare it as a `list`, and compare the reply with each item",
    ),
}


class Reference:
    """An input that replies are compared with. The compiler's `referencesOf` finds them."""

    def __init__(
        self, name: str, *, is_list: bool, is_math: bool, is_always_needed: bool, at: str
    ) -> None:
        self.name = name
        self.is_list = is_list
        self.is_math = is_math
        self.is_always_needed = is_always_needed
        self.at = at
        # Whether it has been sound in some call. A later call of odd rows does not stop a run.
        self.is_proven = False

    def unwrap(self, episode: Fields) -> Fields:
        """The one item of a stored list serves as a reference of `math_equal`."""
        raw = episode.get(self.name)
        may_be_stored = self.is_math and not self.is_list and isinstance(raw, str)
        items = list_stored_in(str(raw)) if may_be_stored else None
        return {**episode, self.name: items[0]} if items and len(items) == 1 else episode

    def tally(self, episodes: Sequence[Fields]) -> dict[str | None, list[int]]:
        """The episodes that have each flaw, with the sound ones under None."""
        indexes: dict[str | None, list[int]] = {}
        for index, episode in enumerate(episodes):
            raw = field_of(episode, self.name)
            flaw = self.flaw_of(raw)
            if not (is_absent(raw) or (flaw and is_flaw_harmless(episode))):
                indexes.setdefault(flaw, []).append(index)
        self.is_proven |= None in indexes
        return indexes

    def flaw_of(self, raw: Any) -> str | None:
        stored = list_stored_in(raw) if isinstance(raw, str) else None
        if not self.is_list:
            # `[]` may well be the answer itself.
            return "list" if stored else "empty" if is_blank_text(raw) else None
        items = stored if stored is not None else raw if isinstance(raw, list) else [raw]
        return "empty" if all(map(is_blank_text, items)) else None


def check_references(
    references: Sequence[Reference], episodes: Sequence[Fields], is_sample: bool
) -> list[str]:
    """Refuses the episodes if no reference has ever been sound. Any other flaw gives a warning."""
    tallies = {reference: reference.tally(episodes) for reference in references}
    may_refuse = not (is_sample or any(reference.is_proven for reference in references))
    warnings = []
    for reference, tally in tallies.items():
        total = sum(map(len, tally.values()))
        for flaw, indexes in tally.items():
            # Outside `math_equal`, a reply may have to spell the list itself.
            is_certain = reference.is_always_needed and (flaw == "empty" or reference.is_math)
            if flaw is None or (reference.is_proven and not is_certain):
                continue
            said, hint = REFERENCE_FLAWS[flaw]
            share = f"{len(indexes)} of {total:,} episode{'' if total == 1 else 's'}"
            subject = f"{place_of(indexes[0])}: the reference `{reference.name}`"
            message = f"{subject} {said}, as in {share}"
            if is_certain and may_refuse:
                refuse(f"{message}, so no reply can be right", at=reference.at, hint=hint)
            warnings.append(f"{message}; {hint}")
    return warnings


def with_checked_references(
    references: Sequence[Reference], columns: Mapping[str, Any], read: Collection[str]
) -> tuple[Mapping[str, Any], list[str]]:
    """Unwraps and checks the references among whole columns, and gives the warnings too."""
    names = [reference.name for reference in references if reference.name in read]
    if not names:
        return columns, []
    found = {name: plain_texts(columns.get(name)) for name in (*names, "completion")}
    lists = {name: cells for name, cells in found.items() if isinstance(cells, list)}
    # A column of the wrong length is left to the reader of tensors, which refuses it.
    if len({len(cells) for cells in lists.values()}) != 1:
        return columns, []
    episodes: list[Fields] = [
        dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)
    ]
    for reference in references:
        episodes = [reference.unwrap(episode) for episode in episodes]
    unwrapped = {name: [episode[name] for episode in episodes] for name in lists}
    return {**columns, **unwrapped}, check_references(references, episodes, is_sample=False)


def is_flaw_harmless(episode: Fields) -> bool:
    """An empty reply is wrong in any case. One with `$given` is made up, as witnesses are."""
    return is_blank_text(episode.get("completion")) or not is_absent(episode.get("$given"))


def is_blank_text(raw: Any) -> bool:
    return isinstance(raw, str) and not trim(raw)
