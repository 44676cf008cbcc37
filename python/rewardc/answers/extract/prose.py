"""Picks an answer out of text that does not mark one."""

import re
from itertools import pairwise

from ..javascript import js_regex
from ..limits import MAX_ANSWER_LENGTH
from ..vocabulary import UNIT_WORDS, word_set
from .formulas import FormulaSpan, find_formulas, opens_with_formula
from .modifiers import opening_modifier
from .tidy import tidy_formula, without_delimiters

# Eight sentences with a sign of math are searched, and then eight more with a digit.
FORMULA_ANCHORS = ["0123456789\\=+-π∞"] * 8 + ["0123456789"] * 8

CONNECTIVE_WORDS = word_set("and or to of by for in")

BARE_INTEGER = js_regex(r"-?\d+")

# One to four words, or single words with commas between.
BARE_PHRASE = js_regex(r"[A-Za-z-]+(?:(?: [A-Za-z-]+){0,3}|(?:, (?:and )?[A-Za-z-]+){1,12})\.?")

BARE_DATE = js_regex(
    r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?(?:st|[nr]d|th)?"
)

FIRST_PERSON = js_regex(r"I [a-z]")
LEADING_FACTORIAL = js_regex(r"^ ?!")
COMMA_AND_SPACE = js_regex(r",\s+")
COMMAND_OR_WORD = js_regex(r"\\[A-Za-z]+|([A-Za-z]+)")

DIGIT_SUBSCRIPT = js_regex(r"_\{?\d\}?")
SIGN_OF_VALUE = js_regex(r"[\dπ∞½¼¾|]|[\w)}] ?[-+=<>/] ?[\w(\\]")
VALUE_COMMAND = js_regex(
    r"\\(?:.?frac|sqrt|pi|infty|emptyset|varnothing|mathbb|sin|cos|tan|cot|sec|csc|ln|log|[lg]e)"
)

CONTINUATION_GAP = js_regex(r"[ ,$\\()]*(?:to|of|maybe|perhaps|possibly|over|root)[ $\\(]*")

# Words that make one value of the formulas on either side.
ARITHMETIC_GAP = js_regex(
    r"[ $\\()]*"
    r"(?:times|(?:divided|multiplied) by|out of|(?:more|less) than"
    r"|(?:raised )?to the(?: power(?: of)?)?)"
    r"[ $\\(]*"
)

CLAUSE_OPENER = js_regex(r"\b(?:for|when|if|at|with|since|after|in|step)[\s$\\(]*$", re.IGNORECASE)

PROSE_SENTENCE_END = js_regex(r"[.?!](?:[\s$*]|\\[)\]]|$)|\n")


def bare_answer(text: str) -> str | None:
    """The text itself if it is only an answer: formulas and perhaps a unit, or a few words."""
    if len(text) > MAX_ANSWER_LENGTH:
        return text if BARE_INTEGER.fullmatch(text) else None
    bare = without_delimiters(text)
    if BARE_INTEGER.fullmatch(bare) or BARE_DATE.fullmatch(bare):
        return bare
    if BARE_PHRASE.fullmatch(bare):
        return None if FIRST_PERSON.match(bare) else bare
    start = opening_modifier(bare)
    spans = find_formulas(bare) if opens_with_formula(bare[start:]) else []
    if not spans or spans[0].start != start:
        return None
    gaps = (bare[first.end : second.start] for first, second in pairwise(spans))
    unit = LEADING_FACTORIAL.sub("", bare[spans[-1].end :])
    is_unit = not PROSE_SENTENCE_END.search(unit) and len(prose_words(unit)) <= 4
    return bare if is_unit and all(map(is_inside_answer, gaps)) else None


def is_inside_answer(gap: str) -> bool:
    if PROSE_SENTENCE_END.search(COMMA_AND_SPACE.sub("", gap, count=1)) or "<" in gap:
        return False
    return all(word in CONNECTIVE_WORDS or word in UNIT_WORDS for word in prose_words(gap))


def prose_words(text: str) -> list[str]:
    return [word for word in COMMAND_OR_WORD.findall(text) if word]


def last_formula(text: str) -> str:
    """The last number or formula, with any that it is listed with, or ""."""
    limit = len(text)
    for characters in FORMULA_ANCHORS:
        anchor = max(text.rfind(character, 0, limit) for character in characters)
        if anchor < 0:
            break
        start, end, is_cut = sentence_around(text, anchor)
        window = text[start:end]
        spans = [span for span in find_formulas(window) if is_substantial(window, span)]
        if last := last_listing(window, spans):
            return "" if is_cut and last.start == 0 else tidy_formula(window, last)
        limit = start
    return ""


def sentence_around(text: str, at: int) -> tuple[int, int, bool]:
    """Its start and end, and whether it is cut down to what an answer can fill."""
    earliest = max(at - MAX_ANSWER_LENGTH, 0)
    sentence = max(text.rfind("\n\n", earliest, at), text.rfind(". ", earliest, at))
    return max(sentence, earliest), at + MAX_ANSWER_LENGTH // 10, sentence < 0 and earliest > 0


def is_substantial(text: str, span: FormulaSpan) -> bool:
    r"""A lone name such as `x`, `a_1`, `f(x)` or `\triangle ABC` is only a sentence's subject."""
    formula = DIGIT_SUBSCRIPT.sub("", text[span.start : span.end])
    return bool(SIGN_OF_VALUE.search(formula) or VALUE_COMMAND.search(formula))


def last_listing(text: str, spans: list[FormulaSpan]) -> FormulaSpan | None:
    """The last of the spans, joined to those before it by "and", "or" and the commas of a list."""
    if not spans:
        return None
    first = last = spans[-1]
    for earlier in reversed(spans[:-1]):
        if not are_listed(text, earlier, first):
            break
        first = earlier
    if first is last or comma_ends_clause(text, first, last):
        return last
    return FormulaSpan(first.start, last.end)


def comma_ends_clause(text: str, first: FormulaSpan, last: FormulaSpan) -> bool:
    """That of "for $n = 3$, $x = 5$" does. That of "with $3, 5$" is in a formula."""
    opener = CLAUSE_OPENER.search(text[max(first.start - 24, 0) : first.start])
    between = text[first.end : last.start]
    if opener is None or "and" in between or "or" in between:
        return False
    opens_formula = "$" in opener[0] or "(" in opener[0]
    return not opens_formula or "$" in between or r"\)" in between


def first_listing(text: str, spans: list[FormulaSpan]) -> FormulaSpan:
    """The first of the spans, joined to those that go on from it: "5 to 6" does not state 5."""
    last = spans[0]
    for later in spans[1:]:
        continues = CONTINUATION_GAP.fullmatch(text, last.end, later.start)
        if not continues and not are_listed(text, last, later):
            break
        last = later
    return FormulaSpan(spans[0].start, last.end)


def are_listed(text: str, first: FormulaSpan, second: FormulaSpan) -> bool:
    """An "or" joins through a few more words, so that "5, or maybe 6" is neither 5 nor 6."""
    gap = text[first.end : second.start]
    words = prose_words(gap.lower())
    if "or" in words:
        return len(words) <= 4
    if ARITHMETIC_GAP.fullmatch(gap):
        return True
    if PROSE_SENTENCE_END.search(gap) or text.startswith("not", second.start):
        return False
    return len(words) <= 2 and words[-1] == "and" if words else "," in gap or ";" in gap
