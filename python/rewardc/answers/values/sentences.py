"""Finds the value in an answer that is written as a sentence.

A sentence with a second candidate is left whole.
"""

from ..syntax.trees import (
    TokenTree,
    Trees,
    find_tree,
    leading_tree,
    sole_group,
    spell_trees,
    split_trees,
    tree_leaves,
    trees_contain,
    with_previous_tree,
)
from ..vocabulary import QUALIFIER_WORDS, word_set
from .relations import is_answer_label

STATING_VERBS = word_set("is are was were be equals")
HEDGE_WORDS = word_set("""
    neither none nothing cannot can could may might whether either than or what how
""")

CONDITION_WORDS = word_set("when at for")
ATTAINED_WORDS = word_set(", which is achieved attained reached occurs occurring")


def stated_value(trees: Trees) -> Trees:
    """Gives 4 for "the least value is 4 when x = 2". Any other answer comes back unchanged."""
    return without_condition(without_subject(trees)) if any(map(opens_with_word, trees)) else trees


def opens_with_word(tree: TokenTree) -> bool:
    return leading_tree(tree).kind == "word"


def without_subject(trees: Trees) -> Trees:
    """Removes the subject and the verb.

    The subject must be only words and names, so that no number or alternative is lost with it.
    """
    verb = find_tree(trees, STATING_VERBS)
    if trees[0].kind != "word" or not 0 < verb < len(trees) - 1:
        return trees
    subject = trees[:verb]
    is_plain = all(tree.kind not in ("numeral", "symbol") for tree in subject)
    is_doubtful = any(is_hedge_word(*pair) for pair in with_previous_tree(tree_leaves(subject)))
    return trees[verb + 1 :] if is_plain and not is_doubtful else trees


def is_hedge_word(token: TokenTree, previous: TokenTree) -> bool:
    word = token.text
    if word in ("least", "most"):
        return previous.text == "at"
    return word in QUALIFIER_WORDS or word in HEDGE_WORDS or word.endswith(("n't", "n’t"))


def without_condition(trees: Trees) -> Trees:
    """Removes a condition that only gives values to other variables.

    "4 when x > 0" is one case of several, and keeps its condition.
    """
    aside = sole_group(trees[-1:])
    flat = [*trees[:-1], *aside.items] if aside and opens_with_word(aside) else trees
    at = find_tree(flat, CONDITION_WORDS)
    if at <= 0:
        return trees
    value = list(flat[:at])
    while value and value[-1].text in ATTAINED_WORDS:
        value.pop()
    if all(tree.kind == "word" for tree in value):
        return trees
    name = spell_trees(split_trees(value, ["="])[0])
    settings = [part for part in split_trees(flat[at + 1 :], [",", "and"]) if part]
    return value if settings and all(sets_another(part, name) for part in settings) else trees


def sets_another(setting: Trees, name: str) -> bool:
    tokens = tree_leaves(setting)
    if any(token.kind == "word" for token in tokens) or trees_contain(tokens, ["or", ";"]):
        return False
    left, *right = split_trees(setting, ["="])
    return bool(right) and is_answer_label(left) and spell_trees(left) != name
