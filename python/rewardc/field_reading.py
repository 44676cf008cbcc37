"""Reads one source of a recipe from one episode."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .batches import Cell
from .cells import NOT_THERE, field_of, read_cell, text_field_of
from .errors import BadValue, MissingValue, did_you_mean, list_names, refuse
from .given import Givens
from .logit_rows import read_logits
from .records import Fields, Lookup, Record
from .shapes import place_of
from .sources import Input, Primitive

LISTED_FIELDS = 12


class FieldReader(NamedTuple):
    lookup: Lookup
    parse: Callable[[Any], Any]
    subject: str
    at: str
    hint: str | None = None

    def read(self, record: Record, index: int) -> list[Any]:
        cells = []
        for raw, holder, path in record.each(self.lookup):
            try:
                cells.append(self.parse(raw))
            except BadValue as fault:
                hint = self.hint_for(holder) if isinstance(fault, MissingValue) else None
                refuse(f"{place_of(index, *path)}: {self.subject} {fault}", at=self.at, hint=hint)
        return cells

    def hint_for(self, holder: Fields) -> str | None:
        if self.hint:
            return self.hint
        if self.lookup.name in holder:
            return "an input may be missing if its type ends in `?`"
        listed = list_names(list(holder)[:LISTED_FIELDS])
        return did_you_mean(self.lookup.name, holder) or f"the fields there are {listed}"


def input_reader(field: Input, parse: Callable[[Any], Any] | None = None) -> FieldReader:
    def usual(raw: Any) -> Cell | dict[str, float]:
        if field.kind == "logits":
            return read_logits(raw, field.optional)
        return read_cell(raw, field.kind, field.optional, field.within)

    find = text_field_of if field.kind in ("text", "list") else field_of
    lookup = Lookup(field.name, field.level, field.kind, find)
    return FieldReader(lookup, parse or usual, f"`{field.name}`", field.at)


def graded_reader(field: Input) -> FieldReader:
    """A field that is not there is for the grader to supply."""
    usual = input_reader(field).parse
    return input_reader(field, lambda raw: None if raw is NOT_THERE else usual(raw))


def absence_reader(field: Input) -> FieldReader:
    return input_reader(field, lambda raw: float(raw is NOT_THERE))


def given_reader(primitive: Primitive, givens: Givens) -> FieldReader:
    return FieldReader(
        givens.lookup(primitive),
        lambda raw: read_cell(raw, primitive.kind, False, primitive.within),
        f"`{primitive.name}` in `$given`",
        primitive.at,
        "where one record of a batch gives a primitive, all must",
    )
