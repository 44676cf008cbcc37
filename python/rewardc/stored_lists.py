"""Arrays of texts that a data set stores in a text: as JSON, or as Python or NumPy print them."""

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
    """None for any other text, such as the interval `[0, 1]`."""
    found = LIST_OPENING.match(text)
    if found is None:
        return None
    items, at = [], found.end()
    while found := LIST_ITEM.match(text, at):
        items.append(unquote_item(found[1] or found[2]))
        at = found.end()
    return tuple(items) if LIST_CLOSING.fullmatch(text, at) else None


def unquote_item(quoted: str) -> str:
    """A backslash that begins no escape stays, as in Python."""

    def unescape(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else ESCAPED_CONTROLS.get(code, code)

    text = ITEM_ESCAPE.sub(unescape, quoted[1:-1])
    # JSON escapes a character beyond U+FFFF as two surrogates.
    return text.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")
