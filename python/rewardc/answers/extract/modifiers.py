"""Finds modifiers, the words that change a formula's value, as in "twice 5" and "5 or more"."""

import re

from ..javascript import js_regex
from .formulas import FormulaSpan

# The most characters beside a formula that are searched for modifiers.
MAX_MODIFIER_DISTANCE = 48

# These phrases change a value wherever they stand.
MODIFIER_OPERATORS = (
    "(?:square|cube) root(?: of)?|twice|thrice|double|triple|half"
    "|(?:root|square|cube|reciprocal|inverse|opposite|negative|multiple|factorial) of"
    "|(?:log|logarithm|sine|cosine|tangent|half|third|quarter) of"
    "|(?:not? )?[a-z]+ than(?: or equal to)?"
    "|not (?:equal to|exactly|quite)|anything but|except"
)

# These phrases change a value only where they open an answer. "She needs at least 5 buses" is 5.
MODIFIER_BOUNDS = "at least|at most|up to|over|under|above|below|beyond|almost|nearly"

MODIFIER_GAP = r"(?:[ $*]|\\\()+"

MODIFIER_BEFORE = js_regex(rf"\b(?:{MODIFIER_OPERATORS}){MODIFIER_GAP}$", re.IGNORECASE)

OPENING_MODIFIER = js_regex(
    f"(?:the |an? |just )?(?:{MODIFIER_OPERATORS}|{MODIFIER_BOUNDS}){MODIFIER_GAP}", re.IGNORECASE
)

MODIFIER_AFTER = js_regex(
    r"(?:[ $*]|\\\))+"
    r"(?:or (?:more|less|fewer|greater|higher|lower|above|below)|at (?:least|most))"
    r"(?=[*$]*(?:[.,\n]|$))"
)


def opening_modifier(text: str) -> int:
    """The length of the modifier that a text opens with, or 0."""
    modifier = OPENING_MODIFIER.match(text, 0, MAX_MODIFIER_DISTANCE)
    return modifier.end() if modifier else 0


def with_modifiers(text: str, span: FormulaSpan) -> FormulaSpan:
    """Extends a span over its modifiers. "Half of 10 = 5" has none, since it states its result."""
    start, end = span
    before = text[max(start - MAX_MODIFIER_DISTANCE, 0) : start]
    is_worked_out = "=" in text[start:end]
    lead = None if is_worked_out else MODIFIER_BEFORE.search(before)
    tail = MODIFIER_AFTER.match(text, end, end + MAX_MODIFIER_DISTANCE)
    return FormulaSpan(start - len(lead[0]) if lead else start, tail.end() if tail else end)
