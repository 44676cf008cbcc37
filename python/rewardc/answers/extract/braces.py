"""Matches braces, for boxes, formulas and JSON."""

import re

from ..javascript import js_regex

BRACE_OR_ESCAPE = js_regex(r"\\.|[{}]", re.DOTALL)


def closing_brace(text: str, start: int, limit: int) -> int:
    """The index of the `}` that closes the group in which the search starts, or -1.

    Escaped braces are skipped.
    """
    depth = 1
    for brace in BRACE_OR_ESCAPE.finditer(text, start, limit):
        if brace[0] == "{":
            depth += 1
        elif brace[0] == "}":
            depth -= 1
            if depth == 0:
                return brace.start()
    return -1
