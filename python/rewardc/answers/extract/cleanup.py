"""Removes the delimiters and working of a formula from prose, and keeps its unit or labels."""

import re

from ..javascript import js_regex, js_trim
from ..limits import MathBudget, NoMathValue
from ..syntax.tokens import tokenize_answer
from ..syntax.trees import nest_tokens, split_trees
from ..values.calculations import has_false_step
from .formulas import FormulaSpan
from .labels import label_after, unit_after
from .modifiers import with_modifiers

# The delimiters of formulas. `\$` and `\\` are matched only so that they are kept.
FORMULA_DELIMITERS = js_regex(r"(\\[\\$])|\\[()[\]]|\$")

# Arithmetic up to its last `=`, or a leading `≈` whose left side was a word.
LEADING_CALCULATION = js_regex(r"^(?:[-+*/×÷^=\d\s.,()%]|\\times|\\cdot|\\div)*=|^(?:≈|\\approx)")

WHOLE_DIVISION = js_regex(r"(\d{1,7}) ?(?:[/÷]|\\div) ?(\d{1,7}) ?= ?(\d{1,7})")

# Text after which a formula is a whole statement.
OPENS_STATEMENT = js_regex(
    r"(?:^|[.,:;\n]|\b(?:is|are|was|be|so|thus|therefore|hence|then|that|gets?|gives|has|have|had))"
    r"(?:[\s$*]|\\[([])*$",
    re.IGNORECASE,
)

# Text that may be the first part of a calculation, as in "half of 10 = 5" or "3 boxes * 4 = 12".
OPENS_CALCULATION = js_regex(
    r"\d|(?:\b(?:of|times|by|than|and|from|twice|half|double)|\*)[\s$\\(]*$", re.IGNORECASE
)

NAMED_CALCULATION = js_regex(r"[^\d]*=")
LONE_LEFT_SIDE = js_regex(r"[\d.,]+ ?=")

# Words that present the next formula as an equation, and not as the value of its left side.
NAMES_EQUATION = js_regex(
    r"\b(?:equation|identity|circle|ellipse|hyperbola|parabola|curve|line|plane|sphere)"
    r"(?: is)?:?(?:[\s$]|\\[([])*$"
)
SUM_EQUALS_NUMBER = js_regex(r"[^=]+[-+][^=]+= ?\d+")

# Bold that ends or begins in the middle of a list.
INNER_BOLD = js_regex(r"(?<=\d)\*\*(?=,? [a-z])|(?<=[a-z,] )\*\*(?=\d)")

NUMBER_AFTER_WORD = js_regex(r"[A-Za-z],? \d[\d.,/]*%?$")
WORD_AFTER_NUMBER = js_regex(r"[\d%] [A-Za-z]{2}")
ENDS_IN_VALUE = js_regex(r"(?:[\d}]|illion)$")

# An amount after a dollar sign that no second dollar sign closes.
DOLLAR_PRICE = js_regex(r"-?\$\d[\d.,]*(?: [a-z]+)*\.?")
PLAIN_AMOUNT = js_regex(r"\d[\d.,]*")
CLOSING_DOLLAR = js_regex(r"[ .,]?\$")

# Full stops that belong to the answer.
KEPT_FULL_STOPS = ("..", r"\right.", "a.m.", "p.m.")


def without_delimiters(text: str) -> str:
    """Removes the delimiters of formulas, bold, and a final full stop."""
    plain = text if DOLLAR_PRICE.fullmatch(text) else js_trim(FORMULA_DELIMITERS.sub(r"\1", text))
    if len(plain) > 1 and not plain.endswith(KEPT_FULL_STOPS):
        plain = plain.removesuffix(".")
    is_bold = plain.startswith("**") and plain.endswith("**")
    return js_trim(plain[2:-2] if is_bold else plain)


def clean_formula(text: str, span: FormulaSpan) -> str:
    """The answer that a formula in prose gives, with its modifiers and its unit or label."""
    start, end = with_modifiers(text, span)
    lead, source = text[max(start - 40, 0) : start], text[start:end]
    formula = balanced_formula(without_delimiters(INNER_BOLD.sub("", source)))
    result = rounded_count(formula, text, end) or result_of_formula(formula, lead)
    if NAMES_EQUATION.search(lead) and SUM_EQUALS_NUMBER.fullmatch(result):
        return rf"\text{{equation: }} {result}"
    if NUMBER_AFTER_WORD.search(result) and WORD_AFTER_NUMBER.search(result):
        return result + label_after(text, end)
    if ENDS_IN_VALUE.search(result) and (unit := unit_after(text, end)):
        return rf"{result} \text{{ {unit}}}"
    before = (lead + source)[: -len(result)] if PLAIN_AMOUNT.fullmatch(result) else ""
    follows_dollar = before.endswith("$") and not before.endswith("$$")
    return f"${result}" if follows_dollar and not CLOSING_DOLLAR.match(text, end) else result


def rounded_count(formula: str, text: str, end: int) -> str | None:
    """Gives 4 for "10/3 = 4 buses": a quotient that counts things may be rounded down or up."""
    division = WHOLE_DIVISION.fullmatch(formula)
    if division is None or not label_after(text, end):
        return None
    dividend, divisor, count = map(int, division.groups())
    return division[3] if abs(dividend - count * divisor) < divisor else None


def result_of_formula(formula: str, lead: str) -> str:
    """Gives 12 for `3 * 4 = 12`. A false calculation stays whole, so that it equals no number."""
    if "=" in formula and is_false_calculation(formula):
        is_whole = is_whole_calculation(formula, lead)
        return formula if is_whole else js_trim(formula.rpartition("=")[2])
    result = js_trim(LEADING_CALCULATION.sub("", formula, count=1))
    is_letter = len(result) == 1 and result.isascii() and result.isalpha()
    return formula if is_letter else result


def is_whole_calculation(formula: str, lead: str) -> bool:
    """Whether the formula is the whole calculation.

    In "day 2 = 14" the calculation begins with a word.
    """
    if NAMED_CALCULATION.match(formula):
        return True
    if formula.startswith(("- ", "+ ")):
        return False
    is_part = LONE_LEFT_SIDE.match(formula) or OPENS_CALCULATION.search(lead)
    return bool(OPENS_STATEMENT.search(lead)) or not is_part


def is_false_calculation(formula: str) -> bool:
    try:
        sides = split_trees(nest_tokens(tokenize_answer(formula)), ["="])
        return has_false_step(sides, MathBudget())
    except NoMathValue:
        return False


def balanced_formula(formula: str) -> str:
    """Removes a trailing operator, and a bracket whose partner lies outside the formula."""
    trimmed = formula.rstrip(" ([-+*/=:,;_'")
    if trimmed.endswith("}") and "{" not in trimmed:
        return js_trim(trimmed[:-1])
    excess = trimmed.count("(") + trimmed.count("[") - trimmed.count(")") - trimmed.count("]")
    if excess > 0 and trimmed.startswith("("):
        return trimmed[1:]
    if excess > 0 and " (" in trimmed:
        return trimmed.rpartition(" (")[0]
    return trimmed.removesuffix(")") if excess < 0 else trimmed
