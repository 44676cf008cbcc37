"""The built-ins that take a pattern. RE2 matches in linear time, and `.` takes line breaks too."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from typing import Any

from .errors import refuse

LONGEST_REPLACED = 2**24
PATTERN_MEMORY = 64 << 20


def compile_pattern(pattern: str) -> Any:
    """The package keeps those that it has compiled."""
    try:
        re2 = importlib.import_module("re2")
    except ImportError:
        refuse("the recipe has patterns, which need RE2", hint="pip install google-re2")
    options = re2.Options()
    options.dot_nl = True
    options.max_mem = PATTERN_MEMORY
    return re2.compile(pattern.encode(), options)


def to_utf8(text: str) -> bytes:
    """Half of a surrogate pair counts as a character, as it does in Node."""
    return text.encode("utf-8", "surrogatepass")


def from_utf8(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def pattern_matches(data: bytes, pattern: str) -> Iterator[Any]:
    """Those that are not empty."""
    return (
        found for found in compile_pattern(pattern).finditer(data) if found.end() > found.start()
    )


def matches(text: str, pattern: str) -> bool:
    """An empty match between the bytes of one character is none."""
    data = to_utf8(text)
    starts = (found.start() for found in compile_pattern(pattern).finditer(data))
    return any(start == len(data) or data[start] & 0xC0 != 0x80 for start in starts)


def count_matches(text: str, pattern: str) -> int:
    return sum(1 for _ in pattern_matches(to_utf8(text), pattern))


def find_all(text: str, pattern: str) -> tuple[str, ...]:
    """The first group of each match, or the whole match if there is no group."""
    found = pattern_matches(to_utf8(text), pattern)
    return tuple(from_utf8(match.group(min(match.re.groups, 1)) or b"") for match in found)


def extract(text: str, pattern: str) -> str:
    return ("", *find_all(text, pattern))[-1]


def replace(text: str, pattern: str, replacement: str) -> str:
    data, kept, copied = to_utf8(text), [], 0
    for match in pattern_matches(data, pattern):
        kept.append(from_utf8(data[copied : match.start()]))
        copied = match.end()
    if (len(replacement) - 1) * len(kept) > max(LONGEST_REPLACED - len(text), 0):
        refuse(f"`replace` would make a text of more than {LONGEST_REPLACED:,} characters")
    return replacement.join([*kept, from_utf8(data[copied:])])
