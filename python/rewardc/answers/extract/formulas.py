"""Finds the numbers and formulas in prose.

A formula is whatever lies between words and punctuation. Dollar signs are not paired up, so prices
and unclosed `$` do no harm.
"""

import re
from typing import Literal, NamedTuple

from ..javascript import js_regex
from ..vocabulary import FUNCTION_WORDS, SCALE_WORDS, UNIT_WORDS, looks_like_word, word_set
from .braces import closing_brace


class FormulaSpan(NamedTuple):
    start: int
    end: int


# A `blank` lexeme, such as a space, neither starts a formula nor ends one.
LexemeRole = Literal["math", "prose", "blank"]

# A lexeme's role, and the index at which the lexeme ends.
ProseLexeme = tuple[LexemeRole, int]

SHORT_WORDS = word_set("an as at be by do go he if is it me my no of oh ok on or so sq to up us we")

# A prefix belongs to the formula after it, and a suffix to the formula before it.
FORMULA_PREFIXES = word_set("not minus negative pi infinity")
FORMULA_SUFFIXES = word_set("percent percentage pct am pm a.m. p.m. plus mod")

# The first pattern that matches gives the role. Any other character is punctuation or math.
PROSE_LEXEMES: list[tuple[str, LexemeRole]] = [
    (r"[\t\u00a0]+|\\[(),;!]|\\q?quad|\$(?!\$)|&", "blank"),
    (r"\d+\.(?=[-+*/][\w(]|\*\*\d| / |e[+-]?\d|, ?-?\d+\.[,\]]|\])|(?<=[/*])\d+\.(?=\))", "math"),
    (r"\d+(?:\.\d+)?|\. ?\\(?:overline|bar|dot)|\\\\[a-z]{2,}|\.\.\.|\\right\.", "math"),
    (r"\\begin\{(?:[a-zA-Z]?matrix|array|cases)\}(?:.*?\\end\{[a-zA-Z]+\}|.*)", "math"),
    (r'\\(?:(?:begin|end)\{[a-zA-Z]+\*?\}|Rightarrow|implies|therefore|[\\[\]"])|\$\$', "prose"),
    (r"\\(?:[A-Za-z]+|.)", "math"),
    (r'<<[^<>]{0,80}>>|<\|\w{1,20}\|>|<[a-z/][a-z]{1,20}>|[=-]>|[?"“”`#⇒→•。，：]', "prose"),
    (r"\.(?!\d)|[\u0400-\u04ff\u3040-\u9fff\uac00-\ud7af]+", "prose"),
]

# The number of the group that matches is the position of its pattern in the list.
ANY_PROSE_LEXEME = js_regex("|".join(f"({source})" for source, _ in PROSE_LEXEMES), re.DOTALL)

# A dash that opens a line with words in it is not a minus sign.
BULLET_DASH = js_regex(r"\n- [^\n]*?[ *][A-Za-z]{3}")

PROSE_LETTERS = js_regex(r"[ap]\.m\.|[A-Za-zÀ-ÖØ-öø-ÿ]+(?:['’][a-z]{1,2})?")

# Names from Python's libraries, which are notation although they read as words.
PYTHON_MATH_NAME = js_regex(r"(?:math|np|numpy|sp|sympy)\.[A-Za-z]+|(?:Fraction|Rational)(?=\()")

# A suffix that belongs to a word and is not a formula, as in `cm^2`, `km/h` and `top-5`.
WORD_ENDING = js_regex(r"(?:\/[a-z]+)?(?:\$?\^\{?\d\}?|[²³]|-\d*)?")

FORMULA_CONTENT = js_regex(r"[^\s()[\]{}*_:.,!'’/=-]")

LEXEME_NESTING = {
    **dict.fromkeys(["(", "[", r"\{", r"\langle"], 1),
    **dict.fromkeys([")", "]", r"\}", r"\rangle"], -1),
}

AFTER_MATH_COMMA = js_regex(r"[^\s$*]")
AFTER_MATH_COLON = js_regex(r"[\w\\]")
AFTER_EXCLAMATION = js_regex(r"(?:\*\*)?(?:$|\n| [A-Z])")
POWER_STARS = js_regex(r"\S\*\*[\d(-]| \*\* ")

AFTER_MATH_NOT = js_regex(r" [$\d\\-]")
AFTER_FUNCTION_WORD = js_regex(r"[(^_{\d]| [\dx(\\θ]")
HYPHENATED_WORD = js_regex(r"-[a-z]{3}")
AFTER_TERM = js_regex(r" ?[+=^]")
AFTER_ARTICLE = js_regex(r" (?!and |or )(?:[A-Za-z]{2}|[\d$])")
AFTER_CAPITAL_ARTICLE = js_regex(r" (?!and |or |because|since|as |is )[a-z]{2}")


def find_formulas(text: str) -> list[FormulaSpan]:
    """The formulas of a text, from first to last. The caller bounds the length of the text."""
    spans: list[FormulaSpan] = []
    start: int | None = None
    at = end = depth = 0
    while at < len(text):
        role, following = lexeme_at(text, at, start is not None, depth > 0)
        if role == "math":
            start, end = at if start is None else start, following
            depth += LEXEME_NESTING.get(text[at:end], 0)
        elif role == "prose" and start is not None:
            spans.append(FormulaSpan(start, end))
            start, depth = None, 0
        at = following
    if start is not None:
        spans.append(FormulaSpan(start, end))
    return [span for span in spans if FORMULA_CONTENT.search(text, span.start, span.end)]


def opens_with_formula(text: str) -> bool:
    return text != "" and lexeme_at(text, 0, False, False)[0] == "math"


def lexeme_at(text: str, at: int, in_formula: bool, in_brackets: bool) -> ProseLexeme:
    if text[at] == " ":
        return "blank", at + 1
    if word := PROSE_LETTERS.match(text, at):
        if name := PYTHON_MATH_NAME.match(text, at):
            return "math", name.end()
        if letters_are_math(text, at, word.end(), in_formula):
            return "math", word.end()
        return "prose", (WORD_ENDING.match(text, word.end()) or word).end()
    if (lexeme := ANY_PROSE_LEXEME.match(text, at)) and lexeme.lastindex:
        return PROSE_LEXEMES[lexeme.lastindex - 1][1], lexeme.end()
    return punctuation_at(text, at, in_formula, in_brackets)


def punctuation_at(text: str, at: int, in_formula: bool, in_brackets: bool) -> ProseLexeme:
    end = at + 1
    match text[at]:
        case "{":
            return "math", closing_brace(text, end, len(text)) + 1 or len(text)
        case "\n" | "\r":
            return "blank" if in_brackets else "prose", end
        case "," | ";":
            is_math = in_formula and (in_brackets or AFTER_MATH_COMMA.match(text, end))
        case ":":
            is_math = in_formula and (text[at - 1] == " " or AFTER_MATH_COLON.match(text, end))
        case "!":
            is_math = in_formula and not AFTER_EXCLAMATION.match(text, end, at + 5)
        case "-":
            is_math = in_formula or not BULLET_DASH.match(text, max(at - 1, 0), at + 40)
        case "*" if text.startswith("*", end):
            is_math = in_formula and POWER_STARS.match(text, at - 1)
            end += 1
        case sign:
            is_math = in_formula or sign not in "*})]_'’"
    return "math" if is_math else "prose", end


def letters_are_math(text: str, start: int, end: int, in_formula: bool) -> bool:
    """Whether the letters from `start` to `end` are notation and not a word."""
    letters = text[start:end]
    word = letters.lower()
    if word in FORMULA_PREFIXES:
        return word != "not" or bool(AFTER_MATH_NOT.match(text, end))
    if word in FORMULA_SUFFIXES or word in SCALE_WORDS:
        return in_formula
    if word in FUNCTION_WORDS:
        return bool(AFTER_FUNCTION_WORD.match(text, end))
    if len(letters) == 1:
        return not is_article(letters, text, end) and not HYPHENATED_WORD.match(text, end)
    if word in UNIT_WORDS or word in ("and", "or") or not (word.isascii() and word.isalpha()):
        return False
    if word not in SHORT_WORDS and not looks_like_word(letters):
        return True
    if not in_formula:
        return False
    in_sum = len(word) == 2 and (
        AFTER_TERM.match(text, end) or text.endswith(("+", "+ "), 0, start)
    )
    return bool(in_sum) or text[start - 1] in "0123456789"


def is_article(letter: str, text: str, end: int) -> bool:
    if letter == "a":
        return bool(AFTER_ARTICLE.match(text, end))
    return letter in "AI" and bool(AFTER_CAPITAL_ARTICLE.match(text, end))
