"""JavaScript's strings, patterns and big integers, where they differ from Python's."""

import re
from decimal import Decimal

JS_WHITE_SPACE = (
    " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)

JS_REGEX_PIECE = re.compile(r"\[(?:\\.|[^\\\]])*\]|\\.|[.$]")
JS_REGEX_ESCAPE = re.compile(r"\\.")

ASTRAL_CHARACTER = re.compile("[\U00010000-\U0010ffff]")

# `int` may refuse a text of more digits, depending on the interpreter's settings.
DIGITS_THAT_INT_READS = 640


def js_regex(source: str, flags: int = 0) -> re.Pattern[str]:
    r"""A pattern in which `\d \w \s \b . $` and ignoring case mean what they do in JavaScript."""
    meanings = {
        r"\s": f"[{JS_WHITE_SPACE}]",
        r"\S": f"[^{JS_WHITE_SPACE}]",
        ".": "." if flags & re.DOTALL else "[^\n\r\u2028\u2029]",
        "$": r"\Z",
    }

    def in_class(escape: re.Match[str]) -> str:
        return JS_WHITE_SPACE if escape[0] == r"\s" else escape[0]

    def translate(piece: re.Match[str]) -> str:
        return meanings.get(piece[0]) or JS_REGEX_ESCAPE.sub(in_class, piece[0])

    return re.compile(JS_REGEX_PIECE.sub(translate, source), flags | re.ASCII)


def js_trim(text: str) -> str:
    return text.strip(JS_WHITE_SPACE)


def to_code_units(text: str) -> str:
    """Splits astral characters into surrogate pairs, so that lengths are those of JavaScript."""
    return text if text.isascii() else ASTRAL_CHARACTER.sub(surrogate_pair, text)


def surrogate_pair(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def from_code_units(units: str) -> str:
    """Joins the pairs of surrogates. A lone one stays as it is."""
    if units.isascii():
        return units
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def js_big_int(digits: str) -> int:
    return int(digits) if len(digits) <= DIGITS_THAT_INT_READS else int(Decimal(digits))


def divide_toward_zero(numerator: int, positive: int) -> int:
    return numerator // positive if numerator >= 0 else -(-numerator // positive)


def remainder_toward_zero(numerator: int, positive: int) -> int:
    return numerator % positive if numerator >= 0 else -(-numerator % positive)
