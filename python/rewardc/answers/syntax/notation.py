"""Normalizes notation with regex rewrites, so that the tokenizer sees one spelling of each."""

import re
import unicodedata
from collections.abc import Callable

from ..javascript import js_regex
from ..vocabulary import NOTATION_WORDS

PLAIN_SCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ₀₁₂₃₄₅₆₇₈₉", "0123456789+-n0123456789")

TENS_AND_ONES = js_regex(r"(\d)0,([1-9])")
OVERESCAPED_COMMAND = js_regex(r"\\\\(?=[a-z]{2})")


def fraction_command(glyph: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", glyph[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"


def root_command(words: re.Match[str]) -> str:
    return r"\sqrt " if words[1].lower() == "square" else r"\cbrt "


def join_digit_groups(numeral: re.Match[str]) -> str:
    return numeral[1] + "".join(numeral[2].split())


def join_number_words(words: re.Match[str]) -> str:
    tens, ones = (NOTATION_WORDS.get(word.lower()) for word in words.groups())
    digits = TENS_AND_ONES.fullmatch(f"{tens},{ones}")
    return digits[1] + digits[2] if digits else words[0]


# The rewrites apply in this order. Each runs once, over a text of bounded length.
NOTATION_REWRITES: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    # Unicode
    (js_regex(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+"), lambda run: "^{" + run[0].translate(PLAIN_SCRIPTS) + "}"),
    (js_regex(r"[₀-₉]+"), lambda run: "_{" + run[0].translate(PLAIN_SCRIPTS) + "}"),
    (js_regex(r"[¼-¾⅐-⅞]"), fraction_command),
    (js_regex(r"[！-～]"), lambda wide: unicodedata.normalize("NFKC", wide[0])),
    # Digit groups: 10{,}080 and 10,\!080 and 10\,080 and 10 080
    (js_regex(r"(\d)(?: ?\{, ?\}|,\\!|\\,) *(?=\d{3}(?!\d))"), r"\1"),
    (
        js_regex(r"(^|[^\d.^_a-z])([1-9]\d{0,2}(?:[ \u00a0\u2009\u202f]\d{3})+)(?![\d/])"),
        join_digit_groups,
    ),
    (js_regex(r"(\d)\{[,.]\}(?=\d)"), r"\1."),
    # Python: 1_000, -1./4, np.sqrt(2), Fraction(1, 4)
    (js_regex(r"(\d)_(?=\d{3}(?!\d))"), r"\1"),
    (js_regex(r"(\d)\.(?= ?[-+*/)\],]|e[+-]?\d)"), r"\1"),
    (js_regex(r"\b(?:math|np|numpy|sp|sympy)\.log\("), "ln("),
    (js_regex(r"\b(?:math|np|numpy|sp|sympy)\.(?=[A-Za-z])"), ""),
    (js_regex(r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)"), r"(\1/\2)"),
    # Money: a dollar sign that no other closes, and an amount in two parts
    (js_regex(r"^(-?)\$(?=[\d.][^$]*$)"), r"\1\\$"),
    (js_regex(r"(\d) dollars?,? and (\d\d) cents"), r"\1.\2 dollars"),
    # A rounded value that restates an exact one: 1/3 (about 0.33), or 1/3, or about 0.33
    (js_regex(r"\((?:≈|\\approx|about|approximately) ?(-?\d*\.\d+)\)$"), r"≈ \1"),
    (
        js_regex(r",? ?(?:\\text\{ ?)?\bor (?:about|approximately|roughly) ?\}? ?(?=-?\d*\.\d)"),
        "≈ ",
    ),
    # twenty-one
    (js_regex(r"\b([a-z]{3,5}ty)[ -]([a-z]{3,5})\b", re.IGNORECASE), join_number_words),
    # Arithmetic in words
    (js_regex(r"(?:[Tt]he )?([Ss]quare|[Cc]ube) root(?: of)?\b"), root_command),
    (js_regex(r"(\d) out of (?=\d)"), r"\1/"),
    # Repeating decimals, all as 0.1(6)
    (js_regex(r"(\.\d*) ?\\(?:overline|bar) ?(?:\{ ?(\d+) ?\}|(\d))"), r"\1(\2\3)"),
    (js_regex(r"(\.\d*)\\dot ?\{?(\d)\}?(?:(\d*)\\dot ?\{?(\d)\}?)?"), r"\1(\2\3\4)"),
    (js_regex(r"(?=\.\d{3,40}[.…\\])(\.\d*?)(\d+?)\2{2,}(?:\.\.\.|…|\\[lc]?dots)"), r"\1(\2)"),
    # Degrees, ordinals, bases and clocks
    (js_regex(r"\^ ?(?:\{ ?(?:\\circ|o|°) ?\}|\\circ|°)"), "°"),
    (js_regex(r"° ?[CF]\b"), "°"),
    (js_regex(r"(\d)(?:\^?\{?(?:\\[a-z]+)?\{ ?(?:st|nd|rd|th)\}\}?|(?:st|nd|rd|th)\b)"), r"\1"),
    (js_regex(r"\(?\b(?:in )?base[ -](\d+)\)?"), r"_\1"),
    (js_regex(r"\b([ap])\. ?m\b\.?", re.IGNORECASE), r"\1m"),
    # Relations and sets
    (js_regex(r"( |\b[a-z])!="), r"\1≠"),
    (js_regex(r"([)\]]) *[Uu] *(?=[([]|\\left)"), r"\1∪"),
    (
        js_regex(
            r"\\math(?:bb|bf) ?(?:\{R\}|R)|\b(?:all )?real numbers|\ball reals", re.IGNORECASE
        ),
        "ℝ",
    ),
    (js_regex(r"\bno (?:real )?solutions?\b|\bempty set\b", re.IGNORECASE), "∅"),
    # Layout, which has no meaning
    (js_regex(r"^\\\$([^$]+)\\\$$"), r"\1"),
    (js_regex(r"^\*\*([^*]+)\*\*$"), r"\1"),
    (js_regex(r"\\(?:left|right)\.|\\(?:hspace|phantom|color|textcolor)\{[^{}]*\}"), " "),
    (js_regex(r"(\\begin\{array\}) ?\{[^{}]*\}"), r"\1"),
    (js_regex(r"\\\\\[\d[^\]]{0,8}\]"), r"\\\\"),
]


def normalize_notation(text: str) -> str:
    result = unescape_commands(text)
    for pattern, replacement in NOTATION_REWRITES:
        # Few answers need any one rewrite, and a failed search costs far less than a failed `sub`.
        if pattern.search(result):
            result = pattern.sub(replacement, result)
    return result


def unescape_commands(text: str) -> str:
    r"""Reads `\\frac`, escaped once too often, as `\frac`. In a matrix, `\\` ends a row instead."""
    if r"\\begin" in text:
        return text.replace(r"\\", "\\")
    if r"\\" not in text or r"\begin" in text:
        return text
    return OVERESCAPED_COMMAND.sub(r"\\", text)
