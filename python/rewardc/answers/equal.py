"""Compares two answers: text, tokens, trees, values, verdict."""

from .compare.values import same_value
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

# A whole number with one spelling, so that comparing the text is comparing the value.
PLAIN_INTEGER = js_regex(r"0|-?[1-9]\d*")

# The same with a dollar sign or a word, as `final_answer` finds it in prose.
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
    ours, theirs = js_trim(reply), js_trim(reference)
    if same_reading(ours, theirs, budget):
        return True
    for reread in REREADINGS:
        a, b = reread(ours), reread(theirs)
        if a != ours and same_reading(a, theirs, budget):
            return True
        if b != theirs and same_reading(a, b, budget):
            return True
    return False


def same_reading(reply: str, reference: str, budget: MathBudget) -> bool:
    ours, theirs = tokenize_answer(reply), tokenize_answer(reference)
    if not any(map(says_something, ours)) or not any(map(says_something, theirs)):
        return False
    if spell_trees(ours) == spell_trees(theirs):
        return True
    if budget.spare is None and (needs_extra_points(ours) or needs_extra_points(theirs)):
        budget.spare = MathBudget()
    budget.midpoints = midpoints_of([*ours, *theirs])
    try:
        return same_trees(nest_tokens(ours), nest_tokens(theirs), budget)
    except NoMathValue:
        return False


def same_trees(reply: Trees, reference: Trees, budget: MathBudget) -> bool:
    if same_formula(reply, reference, budget):
        return True
    renamed = with_bound_names_of(reference, reply)
    return renamed is not None and same_formula(renamed, reference, budget)


def same_formula(reply: Trees, reference: Trees, budget: MathBudget) -> bool:
    """A quantifier may be left out, but two must agree in their bounds."""
    ours, our_bounds = without_quantifiers(reply)
    theirs, their_bounds = without_quantifiers(reference)
    if our_bounds and their_bounds and our_bounds != their_bounds:
        return False
    return same_statement(ours, theirs, budget)


def same_statement(reply: Trees, reference: Trees, budget: MathBudget) -> bool:
    """Where the reference is a sentence too, its words matter: "Al is 5" is not "Bo is 5"."""
    stated = stated_value(reply)
    ours = stated if stated is reply or stated_value(reference) is reference else reply
    return same_value(read_answer(ours, budget), read_answer(reference, budget), budget)


def says_something(token: TokenTree) -> bool:
    """Braces, punctuation and signs of currency alone are an empty answer."""
    if token.kind != "symbol":
        return True
    return token.text not in "{}()[].,;:*^_" and not is_currency(token)
