"""Finds the label of a number in prose: the unit of "5 cents", or the noun of "7 ducks"."""

from ..javascript import js_regex
from ..vocabulary import GRAMMAR_WORDS, UNIT_WORDS

# The most characters after a formula that are searched for its label.
MAX_LABEL_DISTANCE = 60

WORDS_AFTER_FORMULA = js_regex(r"(?:[$*]|\\\))*(?: for)? ([A-Za-z]{2,})(?: ([A-Za-z]{2,}))?")

UNIT_AFTER_FORMULA = js_regex(
    r"(?:[$*]|\\\))* ?((?:square |cubic |sq\.? )?([A-Za-z]{2,})"
    r"(?:\^[23]|[²³]| squared| cubed)?(?:(?:/| per )[a-z]+(?:\^2|²)?)?)"
)

OTHER_MONEY_AFTER = js_regex(
    r"(?:[$*]|\\[) ,])*(?: ?\\text\{)? ?"
    r"(cents?|penn(?:y|ies)|pence|euros?|yen|yuan|rupees?|pesos?|francs?)\b"
)

LABELLED_LIST_SEPARATOR = js_regex(r"(?:,|,? and) (?:[$*]|\\\()*")
SPACE_AND_DIGIT = js_regex(r" \d")

# These words make the quantity before them a remark and not an item of a list, as in "8 boxes, 12
# pens each".
STARTS_REMARK = js_regex(r" (?:each|per|is|was)\b")

NAMED_VALUE = (
    r"(?!and )[A-Za-z]{2,}(?: [a-z]+)?(?::| =| has| gets) "
    r"\\?\$?-?\d+(?:[./]\d+)?(?: (?!and )[a-z]+)?"
)

# Matches `ducks: 7, goats: 12` and `Ann has 5 and Bob has 7`.
NAMED_VALUES = js_regex(rf"{NAMED_VALUE}(?:(?:[,;]|,? and) {NAMED_VALUE})+(?=\.?(?:\n|$)|\. )")


def label_after(text: str, end: int) -> str:
    """The label of the formula that ends at `end`, with a leading space, or ""."""
    _, space, words = text[end : label_end(text, end)].partition(" ")
    return space + words


def label_end(text: str, end: int) -> int:
    """The index after the one or two nouns that follow a formula, or `end` if there are none."""
    words = WORDS_AFTER_FORMULA.match(text, end, end + MAX_LABEL_DISTANCE)
    if words is None or words[1] in GRAMMAR_WORDS:
        return end
    return words.end(1) if words[2] in GRAMMAR_WORDS else words.end()


def labelled_separator(text: str, first_end: int, second: tuple[int, int]) -> str | None:
    """The separator between two formulas, if they are labelled items of one list."""
    second_start, second_end = second
    end, last = label_end(text, first_end), label_end(text, second_end)
    if end == first_end or last == second_end or STARTS_REMARK.match(text, last):
        return None
    separator = text[end:second_start]
    if LABELLED_LIST_SEPARATOR.fullmatch(separator):
        return separator
    # The parts of "2 hours 15 minutes" have only a space between them.
    if not SPACE_AND_DIGIT.fullmatch(text[end : second_start + 1]):
        return None
    return separator if unit_after(text, first_end) and unit_after(text, second_end) else None


def other_money_after(text: str, end: int) -> str:
    """The unit of money other than dollars that follows a formula, or ""."""
    money = OTHER_MONEY_AFTER.match(text, end, end + MAX_LABEL_DISTANCE)
    return money[1] if money else ""


def unit_after(text: str, end: int) -> str:
    """The known unit that follows a formula, or "".

    In prose, "in" and "second" are not read as units.
    """
    unit = UNIT_AFTER_FORMULA.match(text, end, end + MAX_LABEL_DISTANCE)
    is_known = unit and unit[2].lower() in UNIT_WORDS and unit[2] not in ("in", "second")
    return unit[1] if unit and is_known else ""
