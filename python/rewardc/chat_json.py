"""The JSON of chat messages: what clients hand over, and one spelling for Node and Python."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import numpy as np

from .errors import BadRecord, show, spell_number

MAX_CHAT_JSON_DEPTH = 64


def bad_chat_field(path: str, raw: Any, wanted: str) -> NoReturn:
    found = "missing" if raw is None else show(raw)
    raise BadRecord(f"`{path}` is {found}, but should be {wanted}")


def as_chat_json(raw: Any) -> Any:
    """Clients hand over pydantic models, and data frames NumPy's arrays and NaN for null."""
    if raw is None or type(raw) in (str, dict, list):
        return raw
    if isinstance(raw, np.ndarray | np.generic):
        raw = raw.tolist()
    if isinstance(raw, float):
        return None if math.isnan(raw) else raw
    if isinstance(raw, tuple):
        return list(raw)
    return raw.model_dump() if hasattr(raw, "model_dump") else raw


def chat_field(fields: Mapping[str, Any], name: str) -> Any:
    return as_chat_json(fields.get(name))


def first_present(fields: Mapping[str, Any], names: Iterable[str]) -> str | None:
    """The first of the names that has a value. A table fills what a row lacks with null."""
    return next((name for name in names if chat_field(fields, name) is not None), None)


def join_chat_texts(texts: Iterable[str]) -> str:
    return "\n".join(filter(None, texts))


def spell_chat_json(raw: Any, path: str) -> str:
    try:
        return spell_sorted_json(raw, MAX_CHAT_JSON_DEPTH)
    except ValueError:
        raise BadRecord(f"`{path}` is nested too deeply, or holds what JSON cannot") from None


def respell_chat_json(text: str) -> str:
    """Spells a text of JSON as `spell_chat_json` does, and leaves any other text as it is."""
    try:
        return spell_sorted_json(parse_strict_json(text), MAX_CHAT_JSON_DEPTH)
    except (ValueError, RecursionError):
        return text


def parse_strict_json(written: str) -> Any:
    """As `JSON.parse` does, every number is a float. `int` refuses NaN and Infinity."""
    return json.loads(written, parse_int=float, parse_constant=int)


def spell_sorted_json(raw: Any, depth: int) -> str:
    """Without spaces, and with keys in the order of their UTF-16 units."""
    raw = as_chat_json(raw)
    if isinstance(raw, str):
        return spell_json_text(raw)
    if raw is None or isinstance(raw, bool):
        return json.dumps(raw)
    if isinstance(raw, int | float):
        # Halfway from the largest float to 2 ** 1024, whole numbers begin to round to infinity.
        return spell_number(float(raw)) if abs(raw) < 2**1024 - 2**970 else "null"
    if isinstance(raw, list) and depth > 0:
        return "[" + ",".join(spell_sorted_json(item, depth - 1) for item in raw) + "]"
    if isinstance(raw, Mapping) and depth > 0:
        keys = sorted(raw, key=lambda key: str(key).encode("utf-16-be", "surrogatepass"))
        pairs = (
            f"{spell_json_text(str(key))}:{spell_sorted_json(raw[key], depth - 1)}" for key in keys
        )
        return "{" + ",".join(pairs) + "}"
    raise ValueError("not JSON")


def spell_json_text(raw: str) -> str:
    """Beyond ASCII, only half of a surrogate pair is escaped."""
    if raw.isascii():
        return json.dumps(raw, ensure_ascii=False)
    paired = raw.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")
    spelled = json.dumps(paired, ensure_ascii=False)
    return re.sub(r"[\ud800-\udfff]", lambda half: f"\\u{ord(half[0]):04x}", spelled)
