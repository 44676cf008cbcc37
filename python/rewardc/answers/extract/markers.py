"""Finds the markers other than boxes that announce an answer, such as "the answer is"."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Literal

from ..javascript import js_regex

# `tag` is `<answer>` and `hashes` is `####`. A `claim` ("the answer is", "Final answer:") is
# followed by its answer; a `label` ("Answer:", "A:", a heading) may open a whole solution.
MarkerKind = Literal["tag", "hashes", "claim", "label"]

# A marker's kind, and the index at which the announced text begins.
AnswerMarker = tuple[MarkerKind, int]

# Only this many of the last candidates are examined, which keeps the search linear.
MAX_MARKER_CANDIDATES = 32

# Each alternative opens with a literal character, which lets the regex engine skip ahead.
MARKER_CANDIDATE = js_regex(r"answer|Answer|ANSWER|####|A:")

MARKER_VERB = js_regex(
    r"s?\** (?:to [^.\n]{1,80}? )?(?:is|are|(?:would|will|must|should) be)\b", re.IGNORECASE
)
MARKER_COLON = js_regex(r"s?\** ?[:=：]", re.IGNORECASE)
MARKER_FORMULA = js_regex(r" (?=\$|\\[(\[])")
MARKER_LINE_END = js_regex(r"s?\** *\r?\n", re.IGNORECASE)

BEFORE_LABEL_A = js_regex(r"(?:\n|[.?!] ) ?\**$")
AFTER_OTHER_A = js_regex(r"[A-Z]|[^\n]*\n+\**B:")


def find_markers(text: str) -> Iterator[AnswerMarker]:
    """The markers of a text, last first."""
    for candidate in reversed(deque(MARKER_CANDIDATE.finditer(text), MAX_MARKER_CANDIDATES)):
        if marker := marker_ending_at(text, candidate.end()):
            yield marker


def marker_ending_at(text: str, end: int) -> AnswerMarker | None:
    if text[end - 1] == "#":
        return "hashes", end
    if text[end - 1] != ":":
        return marker_of_answer(text, end)
    return ("label", end) if is_label_a(text, end) else None


def is_label_a(text: str, end: int) -> bool:
    """Whether an "A:" is a marker.

    It must open a line or a sentence, and be neither a ratio `A:B` nor the first of the choices
    "A:", "B:".
    """
    before = ("\n" + text[max(end - 8, 0) : end - 2])[-6:]
    return bool(BEFORE_LABEL_A.search(before)) and not AFTER_OTHER_A.match(text, end, end + 200)


def marker_of_answer(text: str, word_end: int) -> AnswerMarker | None:
    before = text[max(word_end - 12, 0) : word_end - len("answer")].lower()
    if text.startswith(">", word_end):
        return ("tag", word_end + 1) if before.endswith("<") else None
    if verb := MARKER_VERB.match(text, word_end):
        return "claim", verb.end()
    if colon := MARKER_COLON.match(text, word_end):
        return "claim" if before == "final " else "label", colon.end()
    if before[-1:] in ("", "\n") and (formula := MARKER_FORMULA.match(text, word_end)):
        return "label", formula.end()
    is_heading = before.endswith(("final ", "# ", "**"))
    if is_heading and (line_end := MARKER_LINE_END.match(text, word_end)):
        return "label", line_end.end()
    return None
