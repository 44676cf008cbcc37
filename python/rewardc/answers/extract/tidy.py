"""Trims what surrounds an answer, and changes nothing inside it."""

from ..javascript import js_regex, js_trim
from .formulas import FormulaSpan
from .modifiers import with_modifiers

# `\$` and `\\` are matched only so that they are kept.
FORMULA_DELIMITERS = js_regex(r"(\\[\\$])|\\[()[\]]|\$")

# Arithmetic up to its last `=`, or a sign whose left side was a word.
LEADING_CALCULATION = js_regex(r"^(?:[-+*/×÷^=\d\s.,()%]|\\times|\\cdot|\\div)*=|^(?:≈|\\approx)")

# Full stops that belong to the answer.
OWN_FULL_STOPS = ("..", r"\right.", "a.m.", "p.m.")


def without_delimiters(text: str) -> str:
    """Without the marks that open and close a formula, bold, or a final full stop."""
    plain = js_trim(FORMULA_DELIMITERS.sub(r"\1", text))
    if len(plain) > 1 and not plain.endswith(OWN_FULL_STOPS):
        plain = plain.removesuffix(".")
    is_bold = plain.startswith("**") and plain.endswith("**")
    return js_trim(plain[2:-2] if is_bold else plain)


def tidy_formula(text: str, span: FormulaSpan) -> str:
    """A formula that was found in prose, with its modifiers. Of `3 * 4 = 12`, the result."""
    start, end = with_modifiers(text, span)
    formula = balanced_formula(without_delimiters(text[start:end]))
    result = js_trim(LEADING_CALCULATION.sub("", formula, count=1))
    is_letter = len(result) == 1 and result.isascii() and result.isalpha()
    return formula if is_letter else result


def balanced_formula(formula: str) -> str:
    """Without a dangling operator, or a bracket whose partner is on the far side of a word."""
    trimmed = formula.rstrip(" ([-+*/=:,;_'")
    excess = trimmed.count("(") + trimmed.count("[") - trimmed.count(")") - trimmed.count("]")
    if excess > 0 and trimmed.startswith("("):
        return trimmed[1:]
    if excess > 0 and " (" in trimmed:
        return trimmed.rpartition(" (")[0]
    return trimmed.removesuffix(")") if excess < 0 else trimmed
