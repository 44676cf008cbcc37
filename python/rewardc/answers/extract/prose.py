"""Picks an answer out of text that does not mark one."""

import re
from itertools import pairwise

from ..javascript import js_regex
from ..limits import MAX_ANSWER_LENGTH
from ..vocabulary import UNIT_WORDS, word_set
from .cleanup import clean_formula, without_delimiters
from .formulas import FormulaSpan, find_formulas, opens_with_formula
from .labels import NAMED_VALUES, label_after, labelled_separator, unit_after
from .modifiers import opening_modifier
from .statements import PROSE_SENTENCE_END, is_stated_result, is_truncated_ending

# The characters that each pass of the backward search looks for: eight passes for any sign of math,
# then eight for digits only.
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

PREPOSITION_GAP = js_regex(
    r"(?:[$*]|\\\))*(?: [a-z]+){0,3} (?:for|in|over|after|during|within|across)(?: the| all)? "
)

RESULT_BEFORE = js_regex(r"(?:\b(?:is|was|be)|=|>>)[ $*\\(]*-?[\d.,/]+%?$")
UNSIGNED_INTEGER = js_regex(r"\d+")
ASCII_LETTER = js_regex(r"[A-Za-z]")

DURATION_UNIT = js_regex(r"(?:minute|hour|day|week|month|year)s?")

# A number after an equals sign, or after a word that stands for one.
COMPUTED_NUMBER = js_regex(r"(?:[=>]|\b(?:is|equals|gives|get)) ?\$?(\d+)")

# How far before a sentence its numbers are searched for as results of calculations.
MAX_WORKING_LENGTH = 400

# The words between a formula and the range of its variable, such as "for all".
QUANTIFIER_GAP = js_regex(
    r"[ ,$\\()]*(?:for (?:all|every|any|each|some)(?: [a-z-]+){0,3}|where)[ $\\(]*"
)


def bare_answer(text: str) -> str | None:
    """Returns the text if it is only an answer: formulas and perhaps a unit, or a few words."""
    if len(text) > MAX_ANSWER_LENGTH:
        return text if BARE_INTEGER.fullmatch(text) else None
    bare = without_delimiters(text)
    if BARE_INTEGER.fullmatch(bare) or BARE_DATE.fullmatch(bare):
        return bare
    if (named := NAMED_VALUES.match(bare)) and named[0] == bare:
        return bare
    if BARE_PHRASE.fullmatch(bare):
        return None if FIRST_PERSON.match(bare) else bare
    start = opening_modifier(bare) or int(bare.startswith("$"))
    spans = find_formulas(bare) if opens_with_formula(bare[start:]) else []
    if not spans or spans[0].start != start:
        return None
    unit = LEADING_FACTORIAL.sub("", bare[spans[-1].end :])
    is_unit = not PROSE_SENTENCE_END.search(unit) and len(prose_words(unit)) <= 4
    is_one = all(are_one_answer(bare, *pair) for pair in pairwise(spans))
    return bare if is_unit and is_one and not is_truncated_ending(unit[-40:]) else None


def are_one_answer(text: str, first: FormulaSpan, second: FormulaSpan) -> bool:
    gap = text[first.end : second.start]
    if QUANTIFIER_GAP.fullmatch(gap) or labelled_separator(text, first.end, second):
        return True
    if PROSE_SENTENCE_END.search(COMMA_AND_SPACE.sub("", gap, count=1)) or "<" in gap:
        return False
    return all(word in CONNECTIVE_WORDS or word in UNIT_WORDS for word in prose_words(gap))


def prose_words(text: str) -> list[str]:
    return [word for word in COMMAND_OR_WORD.findall(text) if word]


def last_formula(text: str) -> str:
    """The last formula or list of formulas, if the text states it as a result, or else ""."""
    limit = len(text)
    for characters in FORMULA_ANCHORS:
        anchor = max(text.rfind(character, 0, limit) for character in characters)
        if anchor < 0:
            break
        start, end, is_cut = sentence_around(text, anchor)
        window = text[start:end]
        spans = [span for span in find_formulas(window) if contains_value(window, span)]
        working = text[max(start - MAX_WORKING_LENGTH, 0) : start]
        if last := last_formula_list(window, spans, working):
            is_result = is_stated_result(text, FormulaSpan(start + last.start, start + last.end))
            return (
                clean_formula(window, last)
                if is_result and not (is_cut and last.start == 0)
                else ""
            )
        limit = start
    return ""


def sentence_around(text: str, at: int) -> tuple[int, int, bool]:
    """The bounds of the sentence around a position, and whether its start was cut off."""
    earliest = max(at - MAX_ANSWER_LENGTH, 0)
    sentence = max(text.rfind("\n\n", earliest, at), text.rfind(". ", earliest, at))
    return max(sentence, earliest), at + MAX_ANSWER_LENGTH // 10, sentence < 0 and earliest > 0


def contains_value(text: str, span: FormulaSpan) -> bool:
    r"""Whether a formula has a value in it.

    A lone name such as `x`, `a_1`, `f(x)` or `\triangle ABC` does not.
    """
    formula = DIGIT_SUBSCRIPT.sub("", text[span.start : span.end])
    return bool(SIGN_OF_VALUE.search(formula) or VALUE_COMMAND.search(formula))


def last_formula_list(
    text: str, formulas: list[FormulaSpan], working: str = ""
) -> FormulaSpan | None:
    """The last formula, joined to those before it by "and", "or" and the commas of a list.

    `working` is the part of the reply that precedes `text`.
    """
    if not formulas:
        return None
    spans = formulas[:1] + [
        span
        for previous, span in pairwise(formulas)
        if not is_variable_range(text, previous, span)
        and not qualifies_result(text, previous, span, working)
    ]
    first = last = spans[-1]
    for earlier in reversed(spans[:-1]):
        is_labelled = first is not last and labelled_separator(text, earlier.end, first)
        if not is_labelled and not are_listed(text, earlier, first):
            break
        first = earlier
    if first is last or comma_ends_clause(text, first, last):
        return last
    return FormulaSpan(first.start, last.end)


def is_variable_range(text: str, previous: FormulaSpan, span: FormulaSpan) -> bool:
    """Whether `span` is a variable's range, as `x > 0` is in "f(x) = 1 for all x > 0"."""
    if not QUANTIFIER_GAP.fullmatch(text, previous.end, span.start):
        return False
    formula, condition = text[previous.start : previous.end], text[span.start : span.end]
    return "=" in formula and "=" not in condition and bool(ASCII_LETTER.match(condition))


def qualifies_result(text: str, previous: FormulaSpan, span: FormulaSpan, working: str) -> bool:
    """Whether `span` only qualifies the result before it, as in "it is 40 hours for 8 weeks".

    In "she earns $40 in 8 weeks" it does too, unless the working has calculated the 8.
    """
    if not PREPOSITION_GAP.fullmatch(text, previous.end, span.start):
        return False
    digits = text[span.start : span.end]
    if not UNSIGNED_INTEGER.fullmatch(digits) or not label_after(text, span.end):
        return False
    if RESULT_BEFORE.search(text[max(previous.start - 8, 0) : previous.end]):
        return True
    if not DURATION_UNIT.fullmatch(unit_after(text, span.end)):
        return False
    return digits not in COMPUTED_NUMBER.findall(working + text[: span.start])


def comma_ends_clause(text: str, first: FormulaSpan, last: FormulaSpan) -> bool:
    """Whether the comma between two formulas ends a clause, as in "for $n = 3$, $x = 5$".

    The comma in "with $3, 5$" is part of a list.
    """
    opener = CLAUSE_OPENER.search(text[max(first.start - 24, 0) : first.start])
    between = text[first.end : last.start]
    if opener is None or "and" in between or "or" in between:
        return False
    opens_formula = "$" in opener[0] or "(" in opener[0]
    return not opens_formula or "$" in between or r"\)" in between


def first_formula_list(text: str, spans: list[FormulaSpan]) -> FormulaSpan:
    """The first formula, joined to the formulas that continue it: "5 to 6" does not state 5."""
    last = spans[0]
    for later in spans[1:]:
        continues = CONTINUATION_GAP.fullmatch(text, last.end, later.start)
        is_labelled = labelled_separator(text, last.end, later)
        if not continues and not is_labelled and not are_listed(text, last, later):
            break
        last = later
    return FormulaSpan(spans[0].start, last.end)


def are_listed(text: str, first: FormulaSpan, second: FormulaSpan) -> bool:
    """Whether two formulas are items of one list.

    An "or" may come with a few more words, so that "5, or maybe 6" is neither 5 nor 6.
    """
    gap = text[first.end : second.start]
    words = prose_words(gap.lower())
    if "or" in words:
        return len(words) <= 4
    if ARITHMETIC_GAP.fullmatch(gap):
        return True
    if PROSE_SENTENCE_END.search(gap) or text.startswith("not", second.start):
        return False
    # A comma alone may end a clause, as in "after selling 3 pens, 12 pens remain".
    separator = labelled_separator(text, first.end, second) or ""
    if separator.startswith(" ") or "and" in separator:
        return True
    return len(words) <= 2 and words[-1] == "and" if words else "," in gap or ";" in gap
