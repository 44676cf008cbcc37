"""Turns a numeral, or arithmetic on numerals, into a double."""

import math

from .extract.labels import unit_after
from .javascript import js_regex
from .limits import MAX_ANSWER_LENGTH, MathBudget, NoMathValue
from .syntax.expression import parse_math_expression
from .syntax.symbols import is_currency
from .syntax.tokens import tokenize_answer
from .syntax.trees import nest_tokens
from .values.evaluate import sample_expression
from .vocabulary import ANY_DIGIT

FLOAT_NUMERAL = js_regex(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")

# The form in which `final_answer` keeps a unit that it finds in prose.
TYPESET_UNIT = js_regex(r" \\text\{ ([^{}]+)\}$")


def number_in_answer(text: str) -> float:
    if len(text) > MAX_ANSWER_LENGTH:
        return math.nan
    try:
        value = float(text) if FLOAT_NUMERAL.fullmatch(text) else calculate_numerals(text)
    except NoMathValue:
        return math.nan
    return value if math.isfinite(value) else math.nan


def calculate_numerals(text: str) -> float:
    """The arithmetic is exact and is rounded once, so `0.1 + 0.2` is 0.3."""
    bare = TYPESET_UNIT.sub(lambda unit: "" if unit_after(unit[1], 0) == unit[1] else unit[0], text)
    tokens = [token for token in tokenize_answer(bare) if not is_currency(token)]
    named = any(token.kind == "letter" and token.text != "π" for token in tokens)
    if named or not ANY_DIGIT.search(text):
        raise NoMathValue
    value = sample_expression(parse_math_expression(nest_tokens(tokens)), MathBudget())[0]
    if value is None or not value.is_real():
        raise NoMathValue
    return value.to_double()
