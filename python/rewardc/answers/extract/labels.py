"""The words that say what a number counts: the unit of "5 cents", the noun of "7 ducks"."""

from ..javascript import js_regex
from ..vocabulary import GRAMMAR_WORDS, UNIT_WORDS

# How far from a formula its label is looked for.
LABEL_REACH = 60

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

# These make a remark of the quantity before them: "8 boxes, 12 pens each".
OWN_CLAUSE = js_regex(r" (?:each|per|is|was)\b")

NAMED_VALUE = (
    r"(?!and )[A-Za-z]{2,}(?: [a-z]+)?(?::| =| has| gets) "
    r"\\?\$?-?\d+(?:[./]\d+)?(?: (?!and )[a-z]+)?"
)

# `ducks: 7, goats: 12` or `Ann has 5 and Bob has 7`.
NAMED_VALUES = js_regex(rf"{NAMED_VALUE}(?:(?:[,;]|,? and) {NAMED_VALUE})+(?=\.?(?:\n|$)|\. )")


def label_after(text: str, end: int) -> str:
    """The label of the formula that ends at `end`, after a space, or ""."""
    _, space, words = text[end : label_end(text, end)].partition(" ")
    return space + words


def label_end(text: str, end: int) -> int:
    """Where the one or two nouns after a formula end, which is `end` if there are none."""
    words = WORDS_AFTER_FORMULA.match(text, end, end + LABEL_REACH)
    if words is None or words[1] in GRAMMAR_WORDS:
        return end
    return words.end(1) if words[2] in GRAMMAR_WORDS else words.end()


def labelled_separator(text: str, first_end: int, second: tuple[int, int]) -> str | None:
    """What stands between two labelled quantities of one list, or nothing if these are not such."""
    second_start, second_end = second
    end, last = label_end(text, first_end), label_end(text, second_end)
    if end == first_end or last == second_end or OWN_CLAUSE.match(text, last):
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
    money = OTHER_MONEY_AFTER.match(text, end, end + LABEL_REACH)
    return money[1] if money else ""


def unit_after(text: str, end: int) -> str:
    """The known unit that follows a formula, or "". In prose, "in" and "second" are other words."""
    unit = UNIT_AFTER_FORMULA.match(text, end, end + LABEL_REACH)
    is_known = unit and unit[2].lower() in UNIT_WORDS and unit[2] not in ("in", "second")
    return unit[1] if unit and is_known else ""
