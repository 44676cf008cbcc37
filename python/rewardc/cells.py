"""Values from outside, as cells: what may be written for each type, and what to say otherwise."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

from .batches import Cell
from .errors import BadValue, MissingValue, show, spell_number
from .narrow_floats import NarrowFloat, narrow_bits_of, with_precision
from .sources import Interval
from .stored_lists import list_stored_in

# What stands for a field that a record does not have. None is a field that holds null.
NOT_THERE: Any = ...
MAX_SAFE_INTEGER = 2**53 - 1
PLAIN_TYPES = frozenset({str, float, int, bool, list, dict, type(None), type(NOT_THERE)})


def plain(raw: Any) -> Any:
    """A number, an array or a tensor of NumPy, torch or Arrow, as JSON would have it."""
    if type(raw) in PLAIN_TYPES:
        return raw
    if isinstance(raw, tuple):
        return list(raw)
    unpacked = raw.tolist() if hasattr(raw, "tolist") else raw
    unpacked = raw.as_py() if hasattr(raw, "as_py") else unpacked
    is_scalar = unpacked is not raw and isinstance(unpacked, float)
    return with_precision(unpacked, narrow_bits_of(raw)) if is_scalar else unpacked


def plain_texts(raw: Any) -> Any:
    """As `plain`, but the floats of an array keep their precision too, which takes longer."""
    return raw if type(raw) in PLAIN_TYPES else with_precision(plain(raw), narrow_bits_of(raw))


def field_of(holder: Mapping[str, Any], name: str) -> Any:
    return plain(holder.get(name, NOT_THERE))


def text_field_of(holder: Mapping[str, Any], name: str) -> Any:
    return plain_texts(holder.get(name, NOT_THERE))


def is_absent(raw: Any) -> bool:
    return raw is None or raw is NOT_THERE or (isinstance(raw, float) and math.isnan(raw))


def is_finite_number(raw: Any) -> bool:
    is_number = isinstance(raw, int | float) and not isinstance(raw, bool)
    return is_number and abs(raw) <= sys.float_info.max


def show_interval(within: Interval) -> str:
    return f"[{', '.join(spell_number(end) for end in within)}]".replace("Infinity", "inf")


def mistyped(raw: Any, wanted: str) -> NoReturn:
    raise BadValue(f"is {show(raw)}, but should be {wanted}")


def missing_value(raw: Any) -> MissingValue:
    is_left_out = raw is NOT_THERE
    return MissingValue("is missing" if is_left_out else f"is {show(raw)}, which means missing")


def read_cell(raw: Any, kind: str, optional: bool, within: Interval) -> Cell:
    if is_absent(raw):
        if optional:
            return None
        raise missing_value(raw)
    if kind == "text":
        return read_text(raw, "a text")
    if kind == "bool":
        is_bool = isinstance(raw, int | float) and raw in (0, 1)
        return float(raw) if is_bool else mistyped(raw, "a bool: true, false, 0 or 1")
    return read_number(raw, within) if kind == "number" else read_list(raw)


def read_number(raw: Any, within: Interval) -> float:
    if not isinstance(raw, int | float):
        mistyped(raw, "a number")
    if not (isinstance(raw, bool) or is_finite_number(raw)):
        mistyped(raw, "a finite number")
    if not within[0] <= float(raw) <= within[1]:
        raise BadValue(f"is {spell_number(raw)}, outside its range {show_interval(within)}")
    return float(raw)


def read_text(raw: Any, wanted: str) -> str:
    if isinstance(raw, str):
        return raw
    if not is_finite_number(raw):
        mistyped(raw, wanted)
    text = spell_number(raw.shortest() if isinstance(raw, NarrowFloat) else raw)
    # Sixteen digits that end at the point may be what rounding left of more.
    if abs(raw) > MAX_SAFE_INTEGER and re.fullmatch(r"-?\d{15,}[1-9]0*", text):
        raise BadValue("has more digits than a number keeps; put it in quotes")
    return text


def read_list(raw: Any) -> tuple[str, ...]:
    if isinstance(raw, str) and (stored := list_stored_in(raw)) is not None:
        return stored
    if not isinstance(raw, list):
        return (read_text(raw, "a list of texts"),)
    items = [plain(item) for item in raw]
    for item in items:
        if not (isinstance(item, str) or is_finite_number(item)):
            raise BadValue(f"holds {show(item)}, but should be a list of texts")
    return tuple(read_text(item, "a text") for item in items)


def read_count(raw: Any) -> int:
    if is_absent(raw):
        raise missing_value(raw)
    is_count = is_finite_number(raw) and 0 <= raw <= MAX_SAFE_INTEGER and raw == int(raw)
    return int(raw) if is_count else mistyped(raw, "a whole number from 0")
