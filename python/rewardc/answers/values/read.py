"""Reads the structure of an answer by splitting it at its separators.

From the loosest to the tightest, they mark lists, relations, set operations, ratios and brackets.
Each remaining piece is a quantity or text.
"""

from collections.abc import Sequence

from ..javascript import js_regex
from ..limits import MAX_ANSWER_DEPTH, MathBudget, NoMathValue
from ..syntax.expression import INFIX_COMMANDS
from ..syntax.trees import (
    TokenTree,
    Trees,
    find_tree,
    sole_group,
    spell_trees,
    split_trees,
    tree_at,
    tree_leaves,
    trees_contain,
)
from .quantity import labels_in, read_quantity
from .regions import (
    ALL_REALS,
    NO_REALS,
    as_region,
    region_complement,
    region_intersection,
    region_union,
)
from .relations import RELATION_SIGNS, read_relation
from .value import (
    ListJoiner,
    MathEquation,
    MathInequality,
    MathList,
    MathMatrix,
    MathQuantity,
    MathRatio,
    MathRegion,
    MathText,
    MathTuple,
    MathValue,
)
from .variants import each_choice_of_signs, without_filler

# The separators of lists, loosest first, so that `x = 1, y = 2 or x = 2, y = 1` is two pairs.
LIST_SEPARATORS: list[tuple[list[str], ListJoiner]] = [
    ([";"], "and"),
    (["or"], "or"),
    ([",", "and", r"\\"], "and"),
]

NAMED_REGIONS = {"ℝ": ALL_REALS, "∅": NO_REALS}

SET_VARIABLE = js_regex(r"[a-z](?:∈ℝ)?")


def read_answer(trees: Trees, budget: MathBudget) -> MathValue:
    # A comprehension would take a frame of the stack at every level.
    items: list[MathValue] = []
    for separators, joiner in LIST_SEPARATORS:
        if trees_contain(trees, separators):
            for part in filter(None, split_trees(trees, separators)):
                items.append(read_answer(part, budget))
            return join_answers(joiner, items)
    for variant in each_choice_of_signs(without_filler(trees)):
        items.append(read_answer_item(variant, budget))
    return join_answers("or", items)


def join_answers(joiner: ListJoiner, parts: Sequence[MathValue]) -> MathValue:
    """Builds a list and flattens the lists inside it.

    Sets, systems of inequalities and points such as `x = 1, y = 2` stay whole.
    """
    if not parts:
        raise NoMathValue
    if len(parts) == 1:
        return parts[0]
    items: list[MathValue] = []
    for part in parts:
        if isinstance(part, MathList) and is_loose_list(part):
            items += part.items
            joiner = "or" if part.joiner == "or" else joiner
        else:
            items.append(part)
    return MathList(joiner, items)


def is_loose_list(value: MathList) -> bool:
    return value.joiner != "set" and not assigns_names(value) and not is_system(value)


def assigns_names(value: MathList) -> bool:
    """Whether a list gives each of several names a value, and so stands for a point."""
    labels = {item.label for item in value.items if isinstance(item, MathEquation) and item.label}
    return value.joiner == "and" and len(labels) == len(value.items)


def is_system(value: MathList) -> bool:
    return value.joiner == "and" and all(isinstance(item, MathInequality) for item in value.items)


def read_answer_item(trees: Trees, budget: MathBudget) -> MathValue:
    """Reads one item. All recursion passes through here, so the limit on depth bounds the stack."""
    budget.spend(1 + len(tree_leaves(trees)))
    if budget.depth > MAX_ANSWER_DEPTH:
        raise NoMathValue
    budget.depth += 1
    try:
        return read_item_form(trees, budget)
    finally:
        budget.depth -= 1


def read_item_form(trees: Trees, budget: MathBudget) -> MathValue:
    if trees_contain(trees, RELATION_SIGNS):
        return read_relation(trees, lambda side: read_answer_item(side, budget), budget)
    if trees_contain(trees, ["∪", "∩", "∖"]):
        return read_set_operation(trees, budget)
    if trees_contain(trees, [":"]):
        return read_ratio(trees, budget)
    if tree_at(trees, 0).text == "ℝ" and tree_at(trees, 1).text == "-":
        return region_complement(as_region(read_answer_item(trees[2:], budget), budget))
    if len(trees) == 1 and trees[0].text in NAMED_REGIONS:
        return NAMED_REGIONS[trees[0].text]
    return (
        read_transposed(trees, budget) or read_matrix(trees, budget) or read_brackets(trees, budget)
    )


def read_set_operation(trees: Trees, budget: MathBudget) -> MathRegion:
    operator = next(sign for sign in "∖∪∩" if trees_contain(trees, [sign]))
    parts = split_trees(trees, [operator])
    first, *others = [as_region(read_answer_item(part, budget), budget) for part in parts]
    if operator == "∖":
        return region_intersection([first, *map(region_complement, others)], budget)
    combine = region_union if operator == "∪" else region_intersection
    return combine([first, *others], budget)


def read_ratio(trees: Trees, budget: MathBudget) -> MathValue:
    """Reads a ratio. After words, as in `Area: 12`, a colon only introduces the answer."""
    colon = find_tree(trees, [":"])
    if all(tree.kind == "word" for tree in trees[:colon]):
        value = read_quantity(trees[colon + 1 :], budget)
        return value._replace(labels=labels_in(trees)) if isinstance(value, MathQuantity) else value
    parts = [read_quantity(part, budget) for part in split_trees(trees, [":"])]
    quantities = [part for part in parts if isinstance(part, MathQuantity)]
    return MathRatio(quantities) if len(quantities) == len(parts) else MathText(spell_trees(trees))


def read_transposed(trees: Trees, budget: MathBudget) -> MathMatrix | None:
    """Reads a transpose. `(1, 2)^T` is a column vector."""
    if tree_at(trees, -2).text != "^" or tree_at(trees, -3).kind != "group":
        return None
    if spell_trees(trees[-1:]) not in ("T", "t", "⊤"):
        return None
    match read_answer_item(trees[:-2], budget):
        case MathTuple(_, items):
            return MathMatrix(1, items)
        case MathMatrix(columns, items):
            by_column = [item for column in range(columns) for item in items[column::columns]]
            return MathMatrix(len(items) // columns, by_column)
        case _:
            return None


def read_matrix(trees: Trees, budget: MathBudget) -> MathMatrix | None:
    """Reads a matrix. A factor before the matrix multiplies each entry."""
    last = tree_at(trees, -1)
    body = sole_group(last.items) or last
    if body.text != r"\begin\end":
        return None
    rows = [split_trees(row, ["&"]) for row in split_trees(body.items, [r"\\"]) if row]
    if len({len(row) for row in rows}) != 1:
        raise NoMathValue
    factor = trees[:-1]
    if trees_contain(factor[1:], ["+", "-"]):
        return None
    entries = [entry for row in rows for entry in row]
    if factor:
        entries = [[*factor, TokenTree("group", "()", entry)] for entry in entries]
    return MathMatrix(len(rows[0]), [read_answer_item(entry, budget) for entry in entries])


def read_brackets(trees: Trees, budget: MathBudget) -> MathValue:
    group = sole_group(trees)
    if group is None or trees_contain(group.items, INFIX_COMMANDS):
        return read_quantity(trees, budget)
    if group.text == r"\{\}":
        return read_braced_set(group.items, budget)
    parts = split_trees(group.items, [",", ";"])
    if group.text == "{}" or (len(parts) == 1 and group.text in ("()", "[]")):
        return read_answer(group.items, budget)
    if len(parts) == 1:
        return read_quantity(trees, budget)
    items = [read_answer_item(part, budget) for part in parts]
    is_vector = group.text == "⟨⟩" or (group.text == "[]" and len(items) > 2)
    return MathTuple("()" if is_vector else group.text, items)


def read_braced_set(items: Trees, budget: MathBudget) -> MathValue:
    r"""Reads a set, such as `\{1, 2\}` or `\{x | x > 1\}`."""
    if not items:
        return NO_REALS
    bar = find_tree(items, ["|", ":"])
    condition = items[bar + 1 :]
    has_condition = bar > 0 and trees_contain(condition, RELATION_SIGNS)
    if has_condition and SET_VARIABLE.fullmatch(spell_trees(items[:bar])):
        return read_answer(condition, budget)
    members = read_answer(items, budget)
    return MathList("set", members.items) if isinstance(members, MathList) else members
