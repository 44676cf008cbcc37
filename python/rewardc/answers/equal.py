"""Decides whether two answers are equal.

They are compared as text, then as tokens, and then as values. If that fails, each alternative
reading of the texts is tried.
"""

from .compare.equivalence import same_value
from .javascript import js_regex, js_trim
from .limits import MAX_ANSWER_LENGTH, MathBudget, NoMathValue
from .syntax.rereadings import REREADINGS
from .syntax.symbols import is_currency
from .syntax.tokens import tokenize_answer
from .syntax.trees import TokenTree, Trees, nest_tokens, spell_trees
from .values.binders import with_bound_names_of
from .values.evaluate import midpoints_of, needs_extra_points
from .values.quantifiers import without_quantifiers
from .values.read import read_answer
from .values.sentences import stated_value
from .vocabulary import ANY_DIGIT, UNIT_WORDS

# An integer in canonical form, so that comparing the text is comparing the value.
PLAIN_INTEGER = js_regex(r"0|-?[1-9]\d*")

# A canonical integer with a dollar sign or a unit, as it is extracted from prose.
MEASURED_INTEGER = js_regex(r"\$?(0|-?[1-9]\d*)(?: \\text\{ ([a-z]+)\})?")


def answers_are_equal(reply: str, reference: str) -> bool:
    if reply == reference and ANY_DIGIT.search(reply):
        return True
    if len(reply) > MAX_ANSWER_LENGTH or len(reference) > MAX_ANSWER_LENGTH:
        return False
    measured = PLAIN_INTEGER.fullmatch(reference) and MEASURED_INTEGER.fullmatch(reply)
    if measured and (measured[2] is None or measured[2] in UNIT_WORDS):
        return measured[1] == reference
    budget = MathBudget()
    reply_text, reference_text = js_trim(reply), js_trim(reference)
    if same_reading(reply_text, reference_text, budget):
        return True
    for reread in REREADINGS:
        a, b = reread(reply_text), reread(reference_text)
        if a != reply_text and same_reading(a, reference_text, budget):
            return True
        if b != reference_text and same_reading(a, b, budget):
            return True
    return False


def same_reading(reply: str, reference: str, budget: MathBudget) -> bool:
    reply_tokens, reference_tokens = tokenize_answer(reply), tokenize_answer(reference)
    if not any(map(is_content_token, reply_tokens)) or not any(
        map(is_content_token, reference_tokens)
    ):
        return False
    if spell_trees(reply_tokens) == spell_trees(reference_tokens):
        return True
    if budget.extra_point_budget is None and (
        needs_extra_points(reply_tokens) or needs_extra_points(reference_tokens)
    ):
        budget.extra_point_budget = MathBudget()
    budget.midpoints = midpoints_of([*reply_tokens, *reference_tokens])
    try:
        return same_trees(nest_tokens(reply_tokens), nest_tokens(reference_tokens), budget)
    except NoMathValue:
        return False


def same_trees(reply: Trees, reference: Trees, budget: MathBudget) -> bool:
    if same_formula(reply, reference, budget):
        return True
    renamed = with_bound_names_of(reference, reply)
    return renamed is not None and same_formula(renamed, reference, budget)


def same_formula(reply: Trees, reference: Trees, budget: MathBudget) -> bool:
    """A quantifier may be left out, but two must agree in their bounds."""
    reply_formula, reply_bounds = without_quantifiers(reply)
    reference_formula, reference_bounds = without_quantifiers(reference)
    if reply_bounds and reference_bounds and reply_bounds != reference_bounds:
        return False
    return same_statement(reply_formula, reference_formula, budget)


def same_statement(reply: Trees, reference: Trees, budget: MathBudget) -> bool:
    """Compares the value that a reply's sentence states.

    If the reference is a sentence too, the words are compared as well: "Al is 5" is not "Bo is 5".
    """
    stated = stated_value(reply)
    reply_part = stated if stated is reply or stated_value(reference) is reference else reply
    return same_value(read_answer(reply_part, budget), read_answer(reference, budget), budget)


def is_content_token(token: TokenTree) -> bool:
    """Whether a token is content.

    Braces, punctuation and currency signs alone are an empty answer.
    """
    if token.kind != "symbol":
        return True
    return token.text not in "{}()[].,;:*^_" and not is_currency(token)
