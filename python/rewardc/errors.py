"""What goes wrong, and the words for it."""

from __future__ import annotations

import difflib
import json
import math
from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from typing import Any, NoReturn

__all__ = ["GraderError", "RewardError"]


class RewardError(ValueError):
    """Rollouts, settings or a trainer that the recipe cannot work with."""


class GraderError(RewardError):
    """A grader that is broken, so that training on would be training on missing values."""


class BadRecord(Exception):
    """Something wrong with how an episode is built, as a sentence. The catcher knows which."""

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message)
        self.step = step


class BadValue(Exception):
    """What is wrong with a value, to follow its name: "is missing"."""


class MissingValue(BadValue):
    pass


def refuse(message: str, *, at: str | None = None, hint: str | None = None) -> NoReturn:
    """`at` is a place in the recipe."""
    lines = [message, at and f"  at {at}", hint and f"  hint: {hint}"]
    raise RewardError("\n".join(filter(None, lines))) from None


def spell_number(number: float) -> str:
    """The shortest digits, laid out as JavaScript does, so that they are the same text in Node."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    digits = Decimal(repr(float(number) + 0.0)).normalize(Context(prec=17))
    return format(digits, "f" if -7 < digits.adjusted() < 21 else "e")


def show(raw: Any) -> str:
    if raw is None or isinstance(raw, bool):
        return json.dumps(raw)
    if isinstance(raw, str):
        return json.dumps(raw if len(raw) <= 60 else raw[:59] + "…", ensure_ascii=False)
    if isinstance(raw, float):
        return spell_number(raw)
    if isinstance(raw, int):
        return str(raw) if abs(raw) < 10**60 else "a huge number"
    if isinstance(raw, Mapping):
        return "an object"
    return "an array" if isinstance(raw, list | tuple) else f"of type {type(raw).__name__}"


def list_names(names: Iterable[Any]) -> str:
    *others, final = [f"`{name}`" for name in names] or ["none"]
    return f"{', '.join(others)} and {final}" if others else final


def did_you_mean(name: str, known: Iterable[Any]) -> str | None:
    near = difflib.get_close_matches(name, [str(other) for other in known], n=1, cutoff=0.75)
    return f"did you mean `{near[0]}`?" if near else None
