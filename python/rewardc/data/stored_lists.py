"""Parses a list of texts that is stored as one text, in JSON or as Python or NumPy print it."""

from __future__ import annotations

import re

QUOTED_ITEM = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"""
LIST_SPACE = r"[ \t\r\n]*"

LIST_OPENING = re.compile(rf"{LIST_SPACE}(?:array\()?\[{LIST_SPACE}")
LIST_ITEM = re.compile(
    rf"(?:np\.str_\(({QUOTED_ITEM})\)|({QUOTED_ITEM})){LIST_SPACE}(?:,{LIST_SPACE})?", re.DOTALL
)
LIST_CLOSING = re.compile(rf"\](?:(?:,{LIST_SPACE}dtype=[\w<>']+)?\))?{LIST_SPACE}", re.ASCII)

ITEM_ESCAPE = re.compile(
    r"""\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[\\/"'bfnrt])""",
    re.ASCII,
)
ESCAPED_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


def list_stored_in(text: str) -> tuple[str, ...] | None:
    """Returns the items, or None for any other text, such as the interval `[0, 1]`."""
    match = LIST_OPENING.match(text)
    if match is None:
        return None
    items, at = [], match.end()
    while match := LIST_ITEM.match(text, at):
        items.append(unquote_item(match[1] or match[2]))
        at = match.end()
    return tuple(items) if LIST_CLOSING.fullmatch(text, at) else None


def unquote_item(quoted: str) -> str:
    """A backslash that begins no known escape is kept, as in Python."""

    def unescape(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else ESCAPED_CONTROLS.get(code, code)

    text = ITEM_ESCAPE.sub(unescape, quoted[1:-1])
    # JSON escapes a character beyond U+FFFF as two surrogates.
    return text.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")
