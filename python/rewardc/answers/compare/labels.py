"""Keeps each number of a list with its label: "7 ducks, 12 goats" is not "12 ducks, 7 goats"."""

from collections.abc import Callable, Sequence

from ..javascript import js_regex
from ..values.value import MathEquation, MathQuantity, MathText, MathValue

NOUN_ENDING = js_regex(r"(?:ies|es|s|e|y)$")


def label_conflicts(reference: Sequence[MathValue]) -> Callable[[MathValue, MathValue], bool]:
    """Returns a test of whether a reply's item is labelled as a different reference item.

    A label that the reference does not use is not a conflict, since "kids" may stand for
    "children".
    """
    used = {label for item in reference for label in labels_of_value(item)}

    def conflicts(item: MathValue, target: MathValue) -> bool:
        item_labels, target_labels = labels_of_value(item), labels_of_value(target)
        return bool((item_labels & used) - target_labels and target_labels - item_labels)

    return conflicts


def labels_of_value(value: MathValue) -> set[str]:
    if isinstance(value, MathQuantity):
        return set(map(noun_stem, value.labels))
    if not isinstance(value, MathEquation):
        return set()
    name = {noun_stem(value.label)} if isinstance(value.left, MathText) else set[str]()
    return name | labels_of_value(value.right)


def noun_stem(noun: str) -> str:
    """The stem that a noun's singular and its regular plural share."""
    return NOUN_ENDING.sub("", noun, count=1)
